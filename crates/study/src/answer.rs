//! The lines of an answer. Each stands alone, so an answer that is cut short keeps its first ones.

use std::collections::BTreeMap;

use serde::Serialize;

/// Later lines are not read.
const LONGEST_ANSWER: usize = 64 << 10;
const MOST_INPUTS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Answer {
    pub files: Option<u64>,
    pub constraints: Option<u64>,
    pub complexity: Option<u64>,
    pub path: Option<String>,
    /// The first is for the most constrained path.
    pub inputs: Vec<String>,
}

impl Answer {
    /// Other lines and Markdown's marks are passed over. Of two lines with one label, the first counts.
    pub fn parse(text: &str) -> Self {
        let (mut answer, mut read) = (Self::default(), 0);
        let fits = |line: &&str| {
            read += line.len() + 1;
            read <= LONGEST_ANSWER
        };
        let mut seen = Vec::new();
        for (label, value) in text.lines().take_while(fits).filter_map(|line| line.split_once(':')) {
            let label = label.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase();
            let value = value.trim_matches(|mark: char| mark.is_whitespace() || "*`".contains(mark));
            let number = || value.trim_end_matches('.').replace(',', "").parse().ok();
            match label.as_str() {
                "input" if answer.inputs.len() < MOST_INPUTS => answer.inputs.push(value.into()),
                _ if seen.contains(&label) => continue,
                "files" => answer.files = number(),
                "constraints" => answer.constraints = number(),
                "complexity" => answer.complexity = number(),
                "path" => answer.path = Some(value.into()),
                _ => continue,
            }
            seen.push(label);
        }
        answer
    }

    /// The most common value of each line, and the input that is all zeros.
    pub fn constant_guess(training: &[Self]) -> Self {
        fn most_common<T: Ord>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
            let mut counts = BTreeMap::<T, usize>::new();
            values.flatten().for_each(|value| *counts.entry(value).or_default() += 1);
            counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(value, _)| value)
        }
        let whole_path =
            |answer: &Self| answer.path.clone().filter(|path| !path.ends_with(crate::source::CUT));
        Self {
            files: most_common(training.iter().map(|answer| answer.files)),
            constraints: most_common(training.iter().map(|answer| answer.constraints)),
            complexity: most_common(training.iter().map(|answer| answer.complexity)),
            path: most_common(training.iter().map(whole_path)),
            inputs: vec![String::new()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Answer;

    #[test]
    fn a_chatty_answer_is_read() {
        let text =
            "Sure:\r\n- **Files:** 1,024\r\nfiles: 3\nconstraints: many\n`path: x ? y : z`\ninput: x = 1";
        let (path, inputs) = (Some("x ? y : z".into()), vec!["x = 1".into()]);
        assert_eq!(Answer::parse(text), Answer { files: Some(1024), path, inputs, ..Answer::default() });
    }

    #[test]
    fn a_flood_is_bounded() {
        assert_eq!(Answer::parse(&"input: x = 1\n".repeat(100_000)).inputs.len(), super::MOST_INPUTS);
        assert_eq!(Answer::parse(&format!("path: {}", "(".repeat(100_000))), Answer::default());
    }
}
