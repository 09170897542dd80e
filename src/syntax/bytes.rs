//! Quick tests of bytes, for the scanners that go through whole files.

/// For each byte, whether it is one of `bytes`.
pub(crate) const fn byte_table(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
}

/// How many spaces `bytes` starts with. Half of a manifest is indentation, so they are counted eight at a time.
#[inline]
pub(crate) fn leading_spaces(bytes: &[u8]) -> usize {
    let (words, rest) = bytes.as_chunks::<8>();
    for (at, word) in words.iter().enumerate() {
        let others = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]);
        if others != 0 {
            return 8 * at + others.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|byte| **byte == b' ').count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn spaces_are_counted_whatever_follows() {
        for (count, tail) in (0..20).flat_map(|count| ["", "a", "! b", "\0       é "].map(|tail| (count, tail))) {
            assert_eq!(super::leading_spaces(format!("{:count$}{tail}", "").as_bytes()), count);
        }
    }
}
