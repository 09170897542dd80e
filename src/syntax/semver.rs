//! Ranges of versions, as Helm writes them: `^1.2`, `>=1.19-0 <2`, `1.x || 3.1.4`. Pre-releases count as their release.

pub(crate) type Version = [u64; 3];

const HIGHEST: Version = [u64::MAX; 3];

/// Each interval holds its start, and not its end.
#[derive(Clone, Debug)]
pub(crate) struct VersionRange(Vec<(Version, Version)>);

/// The numbers that `text` gives, as far as they are no wildcards.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let core = text.trim().trim_start_matches('v').split(['-', '+', '_', '@']).next()?;
    core.split('.').take(3).take_while(|part| !matches!(*part, "x" | "X" | "*")).map(|part| part.parse().ok()).collect()
}

fn padded(numbers: &[u64]) -> Version {
    [0, 1, 2].map(|at| numbers.get(at).copied().unwrap_or(0))
}

/// The first version that does not start with `numbers`.
fn after(numbers: &[u64]) -> Version {
    let Some((last, before)) = numbers.split_last() else { return HIGHEST };
    padded(&[before, &[last.saturating_add(1)]].concat())
}

pub(crate) fn version(text: &str) -> Option<Version> {
    numbers(text).filter(|numbers| !numbers.is_empty()).map(|numbers| padded(&numbers))
}

impl VersionRange {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.split("||").map(interval).collect::<Option<_>>().map(Self)
    }

    /// The versions that are compatible with one. Before 1.0, each 0.x is a major version.
    pub(crate) fn series_of(text: &str) -> Option<Self> {
        let version = version(text)?;
        let start = &version[..if version[0] == 0 { 2 } else { 1 }];
        Some(Self(vec![(padded(start), after(start))]))
    }

    pub(crate) fn contains(&self, version: Version) -> bool {
        self.0.iter().any(|(start, end)| (*start..*end).contains(&version))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.0
            .iter()
            .any(|(start, end)| other.0.iter().any(|(its_start, its_end)| start.max(its_start) < end.min(its_end)))
    }
}

/// All of some comparisons, with spaces or commas between them.
fn interval(text: &str) -> Option<(Version, Version)> {
    if let Some((first, last)) = text.split_once(" - ") {
        return Some((padded(&numbers(first)?), after(&numbers(last)?)));
    }
    let (mut bounds, mut rest) = (([0; 3], HIGHEST), text.trim());
    while !rest.is_empty() {
        let (operator, operand) = rest.split_at(rest.find(|sign| !"<>=~^ ".contains(sign))?);
        let (word, others) = operand.split_once([' ', ',']).unwrap_or((operand, ""));
        let own = numbers(word)?;
        let (start, end) = match operator.trim() {
            "" | "=" => (padded(&own), after(&own)),
            ">=" | "=>" => (padded(&own), HIGHEST),
            ">" => (after(&own), HIGHEST),
            "<" => ([0; 3], padded(&own)),
            "<=" | "=<" => ([0; 3], after(&own)),
            "~" | "~>" => (padded(&own), after(&own[..own.len().min(2)])),
            "^" => {
                (padded(&own), after(&own[..own.iter().position(|number| *number > 0).map_or(own.len(), |at| at + 1)]))
            }
            _ => return None,
        };
        (bounds, rest) = ((bounds.0.max(start), bounds.1.min(end)), others.trim_start_matches([' ', ',']));
    }
    Some(bounds)
}

#[cfg(test)]
mod tests {
    use super::{VersionRange, version};

    #[test]
    fn a_range_holds_what_helm_says() {
        let table = [
            (">=15.0.0 <16.0.0", "15.9.1", "16.0.0"),
            (">= 1.19-0, < 1.25", "v1.19.0-eks", "1.25.0"),
            ("^0.15.2", "0.15.9", "0.16.0"),
            ("~1.2", "1.2.7", "1.3.0"),
            ("1.x || 3.1.4", "3.1.4", "2.0.0"),
            ("1.2 - 1.4", "1.4.9", "1.5.0"),
            (">1.2", "1.3.0", "1.2.9"),
        ];
        for (range, inside, outside) in table {
            let holds = |text| VersionRange::parse(range).unwrap().contains(version(text).unwrap());
            assert!(holds(inside) && !holds(outside), "{range}");
        }
    }
}
