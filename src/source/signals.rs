//! Holds back an interrupt while a file is half written.

/// Runs `work`. A signal that would end the process meanwhile does so afterwards.
#[cfg(unix)]
pub(super) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::{flag, low_level};

    /// Whether a signal may act at once, and the last one that came.
    static STATE: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (is_idle, pending) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicUsize::new(0)));
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // Where no handler can be set, the signal acts as it would have.
            if flag::register_conditional_default(signal, is_idle.clone()).is_ok() {
                let _ = flag::register_usize(signal, pending.clone(), signal as usize);
            }
        }
        (is_idle, pending)
    });

    let (is_idle, pending) = &*STATE;
    is_idle.store(false, SeqCst);
    let result = work();
    is_idle.store(true, SeqCst);
    if let signal @ 1.. = pending.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}

#[cfg(not(unix))]
pub(super) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    work()
}
