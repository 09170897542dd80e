//! Nothing of the user's is overwritten, taken over or left behind.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use crate::support::{BINARY, Project, faulty, pod};

fn fixable() -> String {
    pod("- {key: a, effect: noschedule}")
}

fn fixed() -> String {
    pod("- {key: a, effect: NoSchedule}")
}

#[test]
fn no_input_is_overwritten() {
    let files = [
        ("app.yaml", faulty()),
        ("other.yaml", "a: 1".into()),
        (".taintlint.yaml", "cluster: nodes.txt\nbaseline: accepted.json".into()),
        ("nodes.txt", "apiVersion: v1\nkind: Node\nmetadata: {name: a}".into()),
        ("accepted.json", r#"{"version": 1, "findings": []}"#.into()),
    ];
    let project = files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    symlink("app.yaml", project.path("link")).unwrap();
    fs::hard_link(project.path("app.yaml"), project.path("twin")).unwrap();
    for command in ["check", "check --diff", "place", "evict --taint a:NoExecute", "diff . ."] {
        for name in files.iter().map(|(name, _)| *name).chain(["link", "twin"]) {
            project.run(&format!("{command} -o {name}")).assert_failed("an input of this run");
        }
    }
    project.shell("\"$0\" check - -o app.yaml <app.yaml").assert_failed("an input of this run");
    for name in ["app.yaml", "nodes.txt", "link"] {
        project.run(&format!("check other.yaml --write-baseline {name}")).assert_failed("not a baseline");
    }
    assert!(files.iter().all(|(name, text)| project.read(name) == *text));
}

#[test]
fn earlier_reports_and_baselines_are_written_again() {
    let project = Project::new().with("app.yaml", faulty());
    for arguments in ["-o a.json --format json", "-o b.json --format sarif", "-o c.json --format gitlab", "-o d.txt"] {
        assert_eq!([0, 1].map(|_| project.run(&format!("check {arguments}")).code), [1, 1], "{arguments}");
    }
    assert_eq!([0, 1].map(|_| project.run("check --write-baseline baseline.json").code), [0, 0]);
    for target in ["/dev/stdout", "-"] {
        let output = project.shell(&format!("\"$0\" check app.yaml --write-baseline {target} | cat"));
        assert_eq!(output.json()["findings"][0]["rule"], "invalid-effect");
    }
}

#[test]
fn a_fix_keeps_hard_links_even_when_it_fails() {
    let padding = "# padding\n".repeat(1000);
    let project = Project::new().with("a.yaml", fixable() + &padding);
    fs::hard_link(project.path("a.yaml"), project.path("twin")).unwrap();
    project.shell("trap '' XFSZ; ulimit -f 1; \"$0\" check --fix").assert_failed("a.yaml: not fixed");
    assert_eq!(project.read("twin"), fixable() + &padding);
    assert_eq!(project.run("check --fix").code, 0);
    assert_eq!(project.read("twin"), fixed() + &padding);
}

#[test]
#[ignore = "needs root, to be another user"]
fn a_fix_respects_and_keeps_the_owner() {
    const OWNER: u32 = 1234;
    let project = Project::new().with("theirs.yaml", fixable()).with("shared.yaml", fixable());
    fs::copy(BINARY, project.path("taintlint")).unwrap();
    for (name, mode) in [("", 0o777), ("theirs.yaml", 0o644), ("shared.yaml", 0o666)] {
        chown(project.path(name), Some(OWNER), Some(OWNER)).unwrap();
        fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
    }
    let mut other = Command::new("sh");
    // The copy may still be open for writing in a child that another test is just starting.
    other.args(["-c", "for _ in 1 2 3 4 5; do ./taintlint -V && break; sleep 1; done; ./taintlint check --fix"]);
    let output = other.current_dir(project.path("")).uid(4321).gid(4321).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("theirs.yaml: not fixed: Permission denied"),
        "{output:?}"
    );
    assert_eq!([project.read("theirs.yaml"), project.read("shared.yaml")], [fixable(), fixed()]);
    assert_eq!(project.run("check --fix").code, 0);
    for name in ["theirs.yaml", "shared.yaml"] {
        assert_eq!(project.path(name).metadata().unwrap().uid(), OWNER);
    }
}

#[test]
fn an_interrupt_leaves_each_file_whole_and_nothing_beside_it() {
    const FILES: usize = 400;
    let mut interrupted = 0;
    for signal in ["INT", "TERM"].repeat(3) {
        let project = Project::new();
        let names: Vec<_> = (0..FILES).map(|at| format!("{at:03}.yaml")).collect();
        for name in &names {
            project.write(name, fixable());
        }
        // It waits on its last result, which is more than a pipe holds, so it cannot end before the signal.
        project.write("zz.yaml", pod(&"- {key: a, effect: Never}\n".repeat(1000)));
        let mut command = Command::new(BINARY);
        let mut child =
            command.args(["check", "--fix"]).current_dir(project.path("")).stdout(Stdio::piped()).spawn().unwrap();
        while project.read(&names[0]) == fixable() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        project.shell(&format!("kill -{signal} {}", child.id()));
        interrupted += usize::from(child.wait().unwrap().signal().is_some());
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), FILES + 1);
        assert!(names.iter().all(|name| [fixable(), fixed()].contains(&project.read(name))));
    }
    assert_eq!(interrupted, 6);
}

#[test]
#[ignore = "needs patch"]
fn a_diff_applies_or_says_that_it_does_not() {
    let short = "tolerations: [{key: a, effect: noschedule}]";
    let files = [
        ("my app.yaml", fixable()),
        ("é \"q\"\t.yaml", fixable()),
        ("crlf.yaml", fixable().replace('\n', "\r\n")),
        ("bom.yaml", format!("\u{feff}{short}")),
    ];
    let project = files.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    let output = project.shell("\"$0\" check --diff \"$PWD\" | patch -p0 --batch");
    assert!(output.code == 0 && !output.stderr.contains("cannot apply"), "{output:?}");
    assert!(files.iter().all(|(name, text)| project.read(name) == text.replace("noschedule", "NoSchedule")));

    let utf16: Vec<_> = format!("\u{feff}{short}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let said = project.with("a.yaml", utf16).with("b.yaml", fixable().replace('\n', "\r")).run("check --diff").stderr;
    assert!(["a.yaml", "b.yaml"].iter().all(|name| said.contains(&format!("{name}: `patch` cannot apply"))), "{said}");
}
