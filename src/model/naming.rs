//! Finds the name of a cluster in a path, whatever the letter case and punctuation.

/// A text, cut at everything that is no letter or digit.
pub(super) struct Words(Vec<String>);

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.map(str::to_lowercase).collect())
    }

    /// The text in lower case and without punctuation.
    pub(super) fn plain(&self) -> String {
        self.0.concat()
    }

    /// Whether some whole words in a row make up a [plain](Self::plain) name, so that `dev` is not found in
    /// `device-plugin`. Nor is `prod` found in `non-prod` or `pre-prod`.
    pub(super) fn spell(&self, name: &str) -> bool {
        let is_negated =
            |first: &usize| self.0[..*first].last().is_some_and(|before| before == "non" || before == "pre");
        (0..self.0.len()).filter(|first| !is_negated(first)).any(|first| {
            let mut rests = self.0[first..].iter().scan(name, |rest, word| {
                *rest = rest.strip_prefix(word.as_str())?;
                Some(*rest)
            });
            rests.any(str::is_empty)
        })
    }
}
