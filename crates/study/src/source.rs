//! A program's text for a prompt: without what the compiler ignores, and cut to a budget.

use crate::tokens::{Gap, Kind, Token, tokens};

pub(crate) const CUT: &str = "...";
/// In a source that does not fit, a longer line is most often a table.
const LONGEST_KEPT_LINE: usize = 200;

/// What `collect` adds to a program. Their uses say enough, and their definitions are the same everywhere.
const ADDED_MACROS: [&str; 6] = ["ANY_ARRAY", "ANY_NUMBER", "ANY_TEXT", "AT_FIRST", "ONCE", "UNCHECKED"];

pub struct Source {
    lines: Vec<Line>,
    items: Vec<Item>,
}

struct Line {
    text: String,
    item: usize,
}

/// A function, a declaration or a directive.
#[derive(Default)]
struct Item {
    function: Option<String>,
    words: Vec<String>,
    first_line: usize,
}

/// The earlier is kept first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Input,
    Main,
    Declaration,
    Called(usize),
    RestOfMain,
    Output,
}

impl Source {
    pub fn new(file: &[u8]) -> Self {
        let text = String::from_utf8_lossy(file);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace("\\\n", "");
        let mut source = Self { lines: Vec::new(), items: Vec::new() };
        let (mut depth, mut is_item_open, mut follows_directive) = (0usize, false, false);
        let tokens = tokens(&text);
        let lines = tokens.chunk_by(|_, next| next.before != Gap::Line);
        for line in lines.skip_while(|line| is_added(line)) {
            let is_directive = line[0].text == "#";
            if !is_item_open {
                source.items.push(Item { first_line: source.lines.len(), ..Item::default() });
            }
            let is_brace =
                is_item_open && !follows_directive && matches!(line, [only] if "{}".contains(only.text));
            match source.lines.last_mut() {
                Some(last) if is_brace => last.text += &format!(" {}", line[0].text),
                _ => source.lines.push(Line { text: joined(line), item: source.items.len() - 1 }),
            }
            follows_directive = is_directive;
            let item = source.items.last_mut().expect("one was just opened");
            for token in line {
                match token.text {
                    _ if token.kind == Kind::Word => item.words.push(token.text.into()),
                    _ if is_directive => {}
                    "(" if depth == 0 && item.function.is_none() => {
                        item.function = item.words.last().filter(|word| !word.starts_with("__")).cloned();
                    }
                    "{" => depth += 1,
                    "}" => depth = depth.saturating_sub(1),
                    ";" if depth == 0 => item.function = None,
                    _ => {}
                }
            }
            if !is_directive {
                let last = line[line.len() - 1].text;
                is_item_open = depth > 0 || !(last == ";" || last == "}" && item.function.is_some());
            }
        }
        source
    }

    pub fn whole(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// `main` and the functions that it names, directly or not, the nearest first.
    pub fn running_functions(&self) -> Vec<&str> {
        self.reached_items().into_iter().filter_map(|item| self.items[item].function.as_deref()).collect()
    }

    /// Macros and tables lead to functions too.
    fn reached_items(&self) -> Vec<usize> {
        let defines = |item: &Item, word: &str| match &item.function {
            Some(function) => function == word,
            None => {
                item.words.first().is_some_and(|first| first == "define")
                    && item.words.get(1).is_some_and(|name| name == word)
            }
        };
        let mut words = vec!["main"];
        let mut seen = std::collections::HashSet::from(["main"]);
        let (mut reached, mut next) = (Vec::new(), 0);
        while let Some(&word) = words.get(next) {
            for (number, item) in self.items.iter().enumerate().filter(|(_, item)| defines(item, word)) {
                reached.push(number);
                words.extend(item.words.iter().map(String::as_str).filter(|word| seen.insert(word)));
            }
            next += 1;
        }
        reached
    }

    /// At most `budget` bytes, with `...` where lines are left out.
    pub fn within(&self, budget: usize) -> String {
        let whole = self.whole();
        if whole.len() <= budget {
            return whole;
        }
        let (mut kept, mut closed) = (vec![false; self.lines.len()], Vec::new());
        let mut used = CUT.len();
        for (worth, number) in self.by_worth(budget) {
            let is_gap = |neighbour: Option<usize>| neighbour.and_then(|at| kept.get(at)) == Some(&false);
            let gaps = usize::from(is_gap(number.checked_sub(1))) + usize::from(is_gap(Some(number + 1)));
            // The line splits its gap in two, shortens it or fills it.
            let length = shortened(&self.lines[number].text, LONGEST_KEPT_LINE).len() + 1;
            let after = used + length + gaps * (CUT.len() + 1) - (CUT.len() + 1);
            let group = (worth, self.lines[number].item);
            if after > budget || closed.contains(&group) {
                closed.push(group);
                closed.dedup();
            } else {
                (kept[number], used) = (true, after);
            }
        }
        let mut lines: Vec<_> = (self.lines.iter().zip(kept))
            .map(
                |(line, is_kept)| if is_kept { shortened(&line.text, LONGEST_KEPT_LINE) } else { CUT.into() },
            )
            .collect();
        lines.dedup_by(|line, previous| line == CUT && previous == CUT);
        lines.join("\n")
    }

    /// Without includes, and without functions that never run.
    fn by_worth(&self, budget: usize) -> Vec<(Worth, usize)> {
        let reached = self.reached_items();
        let (mut of_main, mut of_declarations) = (0, 0);
        let mut worth = |number: usize, line: &Line| {
            let item = &self.items[line.item];
            if item.function.is_none() {
                if item.words.first().is_some_and(|word| word == "include") {
                    return None;
                }
                of_declarations += line.text.len().min(LONGEST_KEPT_LINE);
                return Some(if of_declarations <= budget / 5 { Worth::Declaration } else { Worth::Output });
            }
            let rank = reached.iter().position(|&item| item == line.item)?;
            let only_prints = ["printf(", "puts(", "putchar("].iter().any(|call| line.text.starts_with(call))
                && line.text.ends_with(';');
            let makes_input = line.text.contains("klee_") || line.text.contains("ANY_");
            Some(match rank {
                _ if makes_input || rank == 0 && number == item.first_line => Worth::Input,
                _ if only_prints => Worth::Output,
                0 => {
                    of_main += line.text.len();
                    if of_main <= budget / 4 { Worth::Main } else { Worth::RestOfMain }
                }
                _ => Worth::Called(rank),
            })
        };
        let mut lines: Vec<_> = (self.lines.iter().enumerate())
            .filter_map(|(number, line)| Some((worth(number, line)?, number)))
            .collect();
        lines.sort();
        lines
    }
}

fn is_added(line: &[Token]) -> bool {
    match line {
        [first, second, ..] if first.text == "void" => second.text.starts_with("klee_"),
        [first, _, name, ..] => first.text == "#" && ADDED_MACROS.contains(&name.text),
        _ => false,
    }
}

fn joined(line: &[Token]) -> String {
    line.iter().flat_map(|token| [if token.before == Gap::Space { " " } else { "" }, token.text]).collect()
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    if text.len() <= most {
        return text.into();
    }
    let end = (0..=most.saturating_sub(CUT.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    format!("{}{CUT}", &text[..end])
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn comments_go_and_literals_stay() {
        let file = "\u{feff}#define N \\\r\n 3 // three\r\n\r\nint main(void)\r\n{\r\n\t/* a\r\n b */ \
                    puts(\"/* not */ //\");\r\n  return '\"'; // \"\r\n}\r\n";
        let expected = "#define N 3\nint main(void) {\nputs(\"/* not */ //\");\nreturn '\"'; }";
        assert_eq!(Source::new(file.as_bytes()).whole(), expected);
    }

    #[test]
    fn a_long_source_keeps_its_inputs_and_what_runs() {
        let steps = "x = x * 3 + 1;\n".repeat(40);
        let file = format!(
            "#include <stdio.h>\nint unused(int x) {{\n{steps}}}\nint used(int x) {{\nreturn x > 7;\n}}\n\
             int main(void) {{\nint x;\n{steps}klee_make_symbolic(&x, 4, \"é\");\nreturn used(x);\n}}\n"
        );
        let source = Source::new(file.as_bytes());
        assert_eq!(source.running_functions(), ["main", "used"]);
        (10..1300).for_each(|budget| assert!(source.within(budget).len() <= budget, "{budget}"));
        let cut = source.within(300);
        assert!(
            cut.contains("klee_make_symbolic") && cut.contains("x > 7") && cut.contains("\n...\n"),
            "{cut}"
        );
        assert!(!cut.contains("unused"), "{cut}");
    }
}
