//! Finds the name of a cluster in a path, whatever the letter case and punctuation.

/// A text, cut at everything that is no letter or digit.
pub(super) struct Words {
    /// All of them in a row, in lower case.
    plain: String,
    /// Where each starts in that, and where the last ends.
    bounds: Vec<usize>,
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let (mut plain, mut bounds) = (String::with_capacity(text.len()), vec![0]);
        for word in text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
            if word.is_ascii() {
                plain.push_str(word)
            } else {
                plain.push_str(&word.to_lowercase())
            }
            bounds.push(plain.len());
        }
        plain.make_ascii_lowercase();
        Self { plain, bounds }
    }

    /// The text in lower case and without punctuation.
    pub(super) fn plain(self) -> String {
        self.plain
    }

    /// Whether some whole words in a row make up a [plain](Self::plain) name, so that `dev` is not found in
    /// `device-plugin`. Nor is `prod` found in `non-prod` or `pre-prod`.
    pub(super) fn spell(&self, name: &str) -> bool {
        let is_negated =
            |word: usize| word > 0 && matches!(&self.plain[self.bounds[word - 1]..self.bounds[word]], "non" | "pre");
        let Some(initial) = name.as_bytes().first() else { return false };
        self.bounds.iter().enumerate().any(|(word, &start)| {
            self.plain.as_bytes().get(start) == Some(initial)
                && self.plain[start..].starts_with(name)
                && self.bounds.contains(&(start + name.len()))
                && !is_negated(word)
        })
    }
}
