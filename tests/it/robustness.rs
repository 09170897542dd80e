//! Bad input, odd files and failing surroundings: a clear message, no hang, nothing lost.

use crate::support::{Project, faulty, pod};

#[test]
fn input_past_a_limit_is_refused_and_the_rest_is_checked() {
    let aliases: String =
        (1..12).map(|at| format!("a{at}: &a{at} [{}]\n", format!("*a{}, ", at - 1).repeat(9))).collect();
    let chain: String =
        (1..40).map(|at| format!("a{at}: &a{at} {}*a{}{}\n", "[".repeat(20), at - 1, "]".repeat(20))).collect();
    let project = Project::new().with("good.yaml", faulty());
    for (content, cause) in [
        (format!("a0: &a0 x\n{aliases}"), "aliases expand"),
        (format!("a0: &a0 x\n{chain}"), "nested more than"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(3000)), "aliases expand"),
        ("a: &a [*a]".into(), "contains it"),
        ("a:\u{a0}1\nb: 2".into(), "no-break space"),
        ("[".repeat(100_000), "nested more than"),
        ("- ".repeat(100_000), "nested more than"),
        ("\x7fELF\0\0\0".into(), "binary"),
    ] {
        project.write("bad.yaml", content);
        let output = project.run("check bad.yaml good.yaml --format concise");
        assert!(output.stdout.starts_with("bad.yaml:") && output.stdout.contains(cause), "{cause}: {output:?}");
        assert!(output.stdout.contains("good.yaml:7") && output.code == 1);
    }
    std::fs::File::create(project.path("bad.yaml")).unwrap().set_len(3 << 30).unwrap();
    assert!(
        project
            .run("check")
            .stdout
            .contains("bad.yaml: not valid YAML, so not checked: the file is larger than the limit")
    );
}

#[test]
fn a_huge_line_does_not_flood_the_terminal() {
    let long = "x".repeat(1 << 20);
    let text = format!("{{a: {long}, tolerations: [{{key: {long}, effect: Never}}], b: {long}}}");
    let output = Project::new().pipe("check -", text);
    assert!(output.stdout.len() < 4000, "{}", output.stdout.len());
    assert!(output.stdout.contains("effect: Never") && output.stdout.contains(":1:2097189]"), "{}", output.stdout);
}

#[test]
fn many_findings_come_in_the_same_order_on_any_number_of_threads() {
    let project = Project::new().with("stream.yaml", [&faulty(), "---\n"].concat().repeat(1200));
    (0..60).for_each(|at| project.write(&format!("{at}/a.yaml"), pod(&"- {key: a, effect: Never}\n".repeat(3))));
    let one = project.run("check --jobs 1").stdout;
    assert_eq!(one.matches("invalid-effect").count(), 1380);
    assert!(one == project.run("check --jobs 4").stdout);
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::fs::{self, Permissions};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use crate::support::{Project, faulty, finish, pod};

    #[test]
    fn links_pipes_and_odd_names_in_the_tree() {
        let project =
            Project::new().with("tree/a.yaml", faulty()).with("outside/b.yaml", faulty()).with("c.yaml", faulty());
        for (target, link) in [
            (".", "self"),
            ("..", "up"),
            ("a.yaml", "twin.yaml"),
            ("../outside", "out"),
            ("gone", "gone.yaml"),
            ("x.yaml", "x.yaml"),
        ] {
            symlink(target, project.path(&format!("tree/{link}"))).unwrap();
        }
        symlink("../tree", project.path("outside/back")).unwrap();
        assert_eq!(project.shell("mkfifo tree/pipe.yaml").code, 0);
        project.write("tree/-世界 1.yaml", faulty());
        let output = project.check("tree");
        assert_eq!(
            output.places(),
            ["tree/-世界 1.yaml:7 invalid-effect", "tree/a.yaml:7 invalid-effect", "tree/out/b.yaml:7 invalid-effect"]
        );
        assert!(output.code == 1 && output.stderr.contains("tree/gone.yaml: skipped"), "{output:?}");
        // Not every file system takes a name that is not UTF-8.
        if fs::write(project.path("outside").join(OsStr::from_bytes(b"\xff.yaml")), faulty()).is_ok() {
            assert!(project.check("outside").places().contains(&"outside/\u{fffd}.yaml:7 invalid-effect".into()));
        }
    }

    #[test]
    fn a_file_that_vanishes_is_reported() {
        // Standard input is read first, and ends only once the file is gone.
        let project = Project::new().with("a.yaml", faulty());
        let script =
            "(head -c 200000 /dev/zero | tr '\\0' '\\n'; rm a.yaml; echo 'a: 1') | \"$0\" check --jobs 1 a.yaml -";
        project.shell(script).assert_failed("a.yaml: cannot read it");
    }

    #[test]
    fn a_closed_pipe_ends_the_run_quietly() {
        let project = Project::new().with("a.yaml", pod(&"- {key: a, effect: Never}\n".repeat(3000)));
        for format in ["human", "concise", "json", "junit"] {
            let output = project.shell(&format!("\"$0\" check --format {format} | head -c 1"));
            assert_eq!((output.stdout.len(), output.stderr.as_str()), (1, ""), "{format}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn limits_hold_under_a_cap_on_memory() {
        let aliases: String =
            (1..30).map(|at| format!("a{at}: &a{at} {{<<: [*a{0}, *a{0}, *a{0}]}}\n", at - 1)).collect();
        let project = Project::new()
            .with("bomb.yaml", format!("a0: &a0 {{tolerations: []}}\n{aliases}"))
            .with("deep.yaml", "{a: ".repeat(1 << 20));
        fs::File::create(project.path("huge.yaml")).unwrap().set_len(3 << 30).unwrap();
        let output = project.shell("ulimit -v 200000; ulimit -t 20; \"$0\" check --jobs 1 --format json *.yaml");
        assert_eq!(output.rules(), ["invalid-yaml"; 3]);
    }

    #[test]
    fn a_fix_that_cannot_be_written_loses_nothing() {
        let text = pod("- {key: a, effect: noschedule}") + &"# padding\n".repeat(1000);
        let project = Project::new().with("a.yaml", &text);
        // A limit on the size of files fails a write as a full disk does.
        project.shell("trap '' XFSZ; ulimit -f 1; \"$0\" check --fix").assert_failed("a.yaml: not fixed");
        fs::set_permissions(project.path("a.yaml"), Permissions::from_mode(0o444)).unwrap();
        project.run("check --fix").assert_failed("a.yaml: not fixed: it is read-only");
        assert_eq!(project.read("a.yaml"), text);
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
    }

    #[test]
    fn a_fix_keeps_the_link_and_the_mode() {
        let project = Project::new().with("real.txt", pod("- {key: a, effect: noschedule}"));
        fs::set_permissions(project.path("real.txt"), Permissions::from_mode(0o751)).unwrap();
        symlink("real.txt", project.path("a.yaml")).unwrap();
        assert_eq!(project.run("check --fix").code, 0);
        assert!(project.path("a.yaml").is_symlink() && project.read("real.txt").contains("NoSchedule"));
        assert_eq!(project.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o751);
    }

    #[test]
    fn a_missing_or_hanging_helm_fails_the_run() {
        let project = Project::new()
            .with("chart/Chart.yaml", "name: a")
            .with("a.yaml", faulty())
            .with("bin/helm", "#!/bin/sh\nexec sleep 600\n");
        finish(project.command("check --render").env("PATH", "")).assert_failed("`helm` is not on PATH");
        let output = project.shell("chmod +x bin/helm; PATH=$PWD/bin:$PATH \"$0\" check --render --render-timeout 1");
        output.assert_failed("`helm` timed out after 1 s");
        assert!(output.stdout.contains("invalid-effect"));
    }
}

#[test]
fn a_file_with_too_many_objects_is_refused() {
    let output = Project::new().pipe("check - --format concise", "tolerations: []\n---\n".repeat(200_001));
    assert!(output.code == 1 && output.stdout.contains("limit of 200000 objects"), "{output:?}");
}
