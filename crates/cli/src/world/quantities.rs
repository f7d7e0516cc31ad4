//! Parsers for clock rates and voltages.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

pub fn hertz(text: &str) -> Result<Bounds, String> {
    let usage =
        "a rate from 1Hz to 4GHz in whole hertz, such as 16MHz or 32.768kHz, or a range such as 8MHz..48MHz";
    bounds(text, &[("hz", 0), ("khz", 3), ("mhz", 6), ("ghz", 9)], 4_000_000_000, usage)
}

pub fn millivolts(text: &str) -> Result<Bounds, String> {
    let usage = "a voltage from 1mV to 1000V in whole millivolts, such as 3.3V or 900mV, or a range such as 1.8V..3.6V";
    bounds(text, &[("mv", 0), ("v", 3)], 1_000_000, usage)
}

/// Each unit comes with its power of ten. The lower end may leave its unit to the upper.
fn bounds(text: &str, units: &[(&str, usize)], largest: u32, usage: &str) -> Result<Bounds, String> {
    let text = text.to_ascii_lowercase();
    let (lower, upper) = text.split_once("..").unwrap_or((&text, &text));
    let [(lower, lower_unit), (upper, upper_unit)] = [lower, upper]
        .map(|end| end.split_at(end.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(end.len())));
    let value = |number: &str, unit: &str| {
        let power = units.iter().find(|(name, _)| *name == unit.trim())?.1;
        let (whole, fraction) = number.trim().split_once('.').unwrap_or((number.trim(), ""));
        let fraction = Some(fraction.trim_end_matches('0')).filter(|digits| digits.len() <= power)?;
        format!("{whole}{fraction:0<power$}").parse().ok().filter(|value| (1..=largest).contains(value))
    };
    let least = value(lower, if lower_unit.is_empty() { upper_unit } else { lower_unit });
    match least.zip(value(upper, upper_unit)) {
        Some((least, most)) if least <= most => Ok(Bounds { least, most }),
        Some(_) => Err("the range is empty; put its lower end first".into()),
        None => Err(format!("expected {usage}")),
    }
}
