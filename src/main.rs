//! The `taintlint` binary.

fn main() -> std::process::ExitCode {
    taintlint::main()
}
