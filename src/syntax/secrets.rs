//! What must not be shown of users' text.

use std::borrow::Cow;

use crate::source::Source;

/// `text` without the user part of any URL in it, which may hold a password or a token.
pub(crate) fn without_credentials(text: &str) -> Cow<'_, str> {
    if !text.contains('@') {
        return text.into();
    }
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(at) = rest.find("://") {
        let (scheme, address) = rest.split_at(at + "://".len());
        let authority =
            address.split(|letter: char| letter.is_whitespace() || matches!(letter, '/' | '"' | '\'')).next();
        shown += scheme;
        rest = &address[authority.and_then(|authority| authority.rfind('@')).map_or(0, |end| end + 1)..];
    }
    (shown + rest).into()
}

/// Whether any line of a file may be a secret: it is a file of variables, or has or is called after a Secret.
pub(crate) fn may_hold_secrets(source: &Source) -> bool {
    let (file, text) = (source.file(), source.text());
    let name = file.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_kind = |at: usize| text[..at].trim_end_matches([' ', '"', '\'', ':', '=']).ends_with("kind");
    file.holds_variables()
        || ["secret", ".env", ".properties"].iter().any(|word| name.contains(word))
        || ["secretGenerator", "kubernetes_secret"].iter().any(|word| text.contains(word))
        || file.is_terraform() && text.contains("sensitive")
        || text.match_indices("Secret").any(|(at, _)| is_kind(at))
}

/// Whether a line of any other file looks as if it held one. A very long one, as of minified JSON, is not searched for
/// each of its findings, and may hold anything.
pub(crate) fn looks_secret(line: &str) -> bool {
    const MAX_SEARCHED: usize = 16 << 10;
    if line.len() > MAX_SEARCHED {
        return true;
    }
    const WORDS: [&str; 9] =
        ["passw", "secret", "token", "credential", "apikey", "api_key", "access_key", "accesskey", "private"];
    let lower = line.to_lowercase();
    WORDS.iter().any(|word| lower.contains(word)) || without_credentials(line) != line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_user_part_of_a_url_goes() {
        for (text, shown) in [
            ("--repo=https://me:p@ss@example.com/a@b", "--repo=https://example.com/a@b"),
            ("a://t@b c://u@d", "a://b c://d"),
            ("oci://example.com/chart@sha256:0 me@example.com", "oci://example.com/chart@sha256:0 me@example.com"),
        ] {
            assert_eq!(without_credentials(text), shown);
        }
    }
}
