//! Parsers for the values of flags.

use std::time::Duration;

use everypath_outcome::{BugKind, Checks};

/// Longer limits never apply, and would overflow the clock.
const LONGEST_DURATION: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

/// A list of kinds and sets, each added or, after `-`, removed. One that opens with a sign starts from all.
pub fn checks(text: &str) -> Result<Checks, String> {
    let mut checks = if text.trim_start().starts_with(['-', '+']) { Checks::ALL } else { Checks::NONE };
    for item in text.split(',').map(str::trim) {
        let name = item.strip_prefix(['-', '+']).unwrap_or(item);
        let named = match (name, BugKind::from_name(name)) {
            (_, Some(kind)) => Checks::NONE.with(kind),
            ("all", _) => Checks::ALL,
            ("klee", _) => Checks::KLEE,
            ("none", _) => Checks::NONE,
            _ => {
                let known = BugKind::ALL.map(BugKind::name).join(", ");
                return Err(format!(
                    "no check is named {name:?}. The checks are {known}; the sets are all, klee and none"
                ));
            }
        };
        let change = if item.starts_with('-') { Checks::without } else { Checks::with };
        checks = BugKind::ALL.into_iter().filter(|&kind| named.contains(kind)).fold(checks, change);
    }
    Ok(checks)
}

/// `30s`, `5min`, `1h`, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    parsed.filter(|duration| !duration.is_zero()).map(|duration| duration.min(LONGEST_DURATION)).ok_or_else(
        || "expected a time above zero, such as 500ms, 30s, 5min, 1h or a number of seconds".into(),
    )
}

/// `64K`, `512MiB`, `1.5G`, or a number of mebibytes. Every unit is a power of 1,024.
pub fn bytes(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = match unit.to_ascii_lowercase().as_str() {
        "b" => Some(0),
        "k" | "kb" | "kib" => Some(1),
        "" | "m" | "mb" | "mib" => Some(2),
        "g" | "gb" | "gib" => Some(3),
        "t" | "tb" | "tib" => Some(4),
        _ => None,
    };
    (number.trim().parse::<f64>().ok().zip(power))
        .map(|(number, power)| (number * 1024f64.powi(power)) as u64)
        .filter(|bytes| (1..1 << 60).contains(bytes))
        .ok_or_else(|| "expected a size above zero, such as 64K, 512M, 2G or a number of mebibytes".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_are_added_and_removed_in_order() {
        assert_eq!(checks("-leak"), Ok(Checks::ALL.without(BugKind::Leak)));
        assert_eq!(checks("klee,leak"), Ok(Checks::KLEE.with(BugKind::Leak)));
        assert_eq!(checks("abort, leak,-abort"), Ok(Checks::NONE.with(BugKind::Leak)));
        assert_eq!(checks("none"), Ok(Checks::NONE));
        assert!(checks("leek").unwrap_err().contains("use-after-return"));
        assert!(checks("").is_err());
    }

    #[test]
    fn durations_have_a_unit_or_are_seconds() {
        assert_eq!(duration("5min"), Ok(Duration::from_secs(300)));
        assert_eq!(duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(duration("99999999years"), Ok(LONGEST_DURATION));
        for bad in ["", "0", "-1", "nan", "inf", "soon", "1e99"] {
            assert!(duration(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_have_a_unit_or_are_mebibytes() {
        assert_eq!(bytes("2000"), Ok(2000 << 20));
        assert_eq!(bytes("1.5GiB"), Ok(3 << 29));
        assert_eq!(bytes("64k"), Ok(64 << 10));
        for bad in ["", "0", "-1", "G", "1 parsec", "99999999999T"] {
            assert!(bytes(bad).is_err(), "{bad}");
        }
    }
}
