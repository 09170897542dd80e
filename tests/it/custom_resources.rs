//! Values files, custom resources and their look-alikes. In `fixtures/kinds`, `# expect:` marks each finding.

use crate::support::{files_in, read};

#[test]
fn exactly_the_marked_lines_have_findings() {
    for file in files_in("fixtures/kinds") {
        let text = read(&file);
        let marks = text
            .lines()
            .zip(1..)
            .filter_map(|(line, number)| Some(format!("{number} {}", line.split_once("# expect: ")?.1)));
        let found: Vec<_> =
            taintlint::check(&text).iter().map(|it| format!("{} {} {}", it.line, it.severity, it.rule)).collect();
        assert_eq!(found, marks.collect::<Vec<_>>(), "{}", file.display());
    }
}
