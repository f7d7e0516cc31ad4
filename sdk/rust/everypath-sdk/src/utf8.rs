//! The validity of UTF-8 as one condition.

/// Whether `bytes` is UTF-8. No branch depends on a byte, so that symbolic bytes stay on one path.
pub fn is_valid(bytes: &[u8]) -> bool {
    let mut valid = true;
    let (mut one_back, mut two_back, mut three_back) = (0u8, 0u8, 0u8);
    let mut index = 0;
    // One step past the end reads a zero, which shows up an unfinished character.
    while index <= bytes.len() {
        let byte = if index < bytes.len() { bytes[index] } else { 0 };
        let continues = (byte & 0xC0) == 0x80;
        let must_continue = (one_back >= 0xC0) | (two_back >= 0xE0) | (three_back >= 0xF0);
        let overlong = ((byte & 0xFE) == 0xC0)
            | ((one_back == 0xE0) & (byte < 0xA0))
            | ((one_back == 0xF0) & (byte < 0x90));
        let surrogate = (one_back == 0xED) & (byte > 0x9F);
        let too_large = (byte > 0xF4) | ((one_back == 0xF4) & (byte > 0x8F));
        valid &= (continues == must_continue) & !(overlong | surrogate | too_large);
        (three_back, two_back, one_back) = (two_back, one_back, byte);
        index += 1;
    }
    valid
}

#[cfg(test)]
mod tests {
    use super::is_valid;

    fn check(bytes: &[u8]) -> bool {
        let expected = std::str::from_utf8(bytes).is_ok();
        assert_eq!(is_valid(bytes), expected, "{bytes:02x?}");
        expected
    }

    #[test]
    fn agrees_with_std_on_up_to_three_bytes() {
        for length in 0..=3 {
            for bits in 0..1u32 << (8 * length) {
                check(&bits.to_le_bytes()[..length]);
            }
        }
    }

    #[test]
    fn agrees_with_std_on_every_start_of_four_bytes() {
        let edges = [0x7F, 0x80, 0xBF, 0xC0];
        for [first, second] in (0..=u16::MAX).map(u16::to_le_bytes) {
            for third in edges {
                for fourth in edges {
                    check(&[first, second, third, fourth]);
                }
            }
        }
    }

    #[test]
    fn agrees_with_std_on_damaged_text() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut still_valid = 0;
        for _ in 0..100_000 {
            let limits = ['\u{7F}', '\u{7FF}', '\u{FFFF}', char::MAX];
            let text: String = (0..6).map(|at| random.char(..=limits[(at * 7 + still_valid) % 4])).collect();
            let mut bytes = text.into_bytes();
            assert!(check(&bytes));
            let at = random.usize(..bytes.len());
            match random.u8(..3) {
                0 => bytes[at] = random.u8(..),
                1 => bytes.insert(at, random.u8(..)),
                _ => bytes.truncate(at),
            }
            still_valid += usize::from(check(&bytes));
        }
        assert!((10_000..90_000).contains(&still_valid), "{still_valid}");
    }
}
