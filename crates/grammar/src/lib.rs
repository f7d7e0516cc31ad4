//! Explores a parser by tokens, and learns its grammar on the way.
//!
//! Nothing here knows the language that the parser is written in.

mod branches;
mod calls;
mod completion;
mod feedback;
mod input;
mod kinds;
mod learner;
mod lexer;
mod literals;
mod names;
mod parser;
mod recombination;
mod rules;
mod session;
mod shares;
mod splits;
mod strings;
mod subject;
mod text;
mod values;

use everypath_explore::{Observer, Settings, Totals};
use everypath_ir::{BlockId, FunctionId, Program};
use everypath_machine::Image;
use everypath_outcome::{Cut, Setup};

use self::lexer::Vocabulary;
use self::parser::Parser;
use self::session::Session;
use self::subject::Subject;
pub use self::text::{GrammarError, Learned, TextGrammar};

pub struct Options {
    pub mode: Mode,
    pub lexer: LexerChoice,
    pub validity: Validity,
    /// For a fuzzer's harness: its entry point, and the length of its longest input.
    pub fuzz_entry: Option<FunctionId>,
    pub fuzz_length: Option<u32>,
    pub seeds: Vec<Vec<u8>>,
    pub known: Option<TextGrammar>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Tokens,
    /// Tokens, with unexplored branches on early tokens first.
    Ordered,
    Grammar,
}

pub enum LexerChoice {
    Find,
    Named(String),
    None,
}

pub enum Validity {
    /// For a fuzzer's harness, returns.
    Exits(u8),
    Prints(Vec<u8>),
    Lacks(Vec<u8>),
    /// The first block of a function.
    Calls(BlockId),
    Avoids(BlockId),
}

pub struct Outcome {
    pub totals: Totals,
    pub lexer: Option<String>,
    pub kinds: usize,
    pub separators: Vec<Vec<u8>>,
    pub valid_texts: u64,
    pub invalid_texts: u64,
    /// Spellings, for a fuzzer.
    pub dictionary: Vec<Vec<u8>>,
    pub grammar: Option<Learned>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the program ends without reading a text; it must read standard input, a file given as @@, or be a libFuzzer harness"
    )]
    NoInput,
    #[error("the program had not read its text when the budget ran out")]
    NoInputYet,
    #[error("the budget ran out before the lexer was understood; give a larger one")]
    NoLexerYet,
    #[error("the program is cut before it reads its text")]
    CutBeforeInput(Cut),
    #[error(
        "the program takes the symbolic input `{0}` before its text; remove that, since the text is to be the only one"
    )]
    OtherInput(String),
    #[error("{}; {}", if *.exists { format!("`{name}` does not look at the text") } else { format!("the program calls no function `{name}`") }, listed(.candidates))]
    NotALexer { name: String, exists: bool, candidates: Vec<String> },
    #[error("`{name}` returns and stores nothing like a token's kind; {}", listed(.candidates))]
    NoKind { name: String, candidates: Vec<String> },
}

fn listed(candidates: &[String]) -> String {
    match candidates {
        [] => "no function of it looks at the text, so leave out --lexer".into(),
        names => format!("these look at the text: {}", names.join(", ")),
    }
}

/// The setup must have concrete inputs.
pub fn explore(
    program: &Program,
    setup: &Setup,
    settings: &Settings,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Outcome, Error> {
    let image = Image::new(program, setup);
    let mut subject = Subject::new(&image, options, settings, observer)?;
    let words = lexer::Words::of(program);
    let lexer = match &options.lexer {
        LexerChoice::Find => lexer::choose(&mut subject, None, &words)?,
        LexerChoice::Named(name) => lexer::choose(&mut subject, Some(name), &words)
            .map_err(|error| if subject.is_spent() { Error::NoLexerYet } else { error })?,
        LexerChoice::None => None,
    };
    let vocabulary =
        lexer.map_or_else(Vocabulary::of_bytes, |lexer| Vocabulary::learn(&mut subject, lexer, &words));
    subject.verdicts = (0, 0);
    let mut session = Session::new(Parser::new(subject, vocabulary), settings);
    session.explore(&options.seeds, options.known.as_ref());

    let solver = session.solver().statistics();
    let Session { mut parser, mut learner, .. } = session;
    let (valid_texts, invalid_texts) = parser.subject.verdicts;
    let reason = parser.subject.stop();
    learner.prune();
    let grammar = Learned::new(&mut parser, &learner);
    let Parser { subject, vocabulary, .. } = parser;
    let totals = Totals { solver, ..subject.finish(reason) };
    let separators =
        vocabulary.separators.iter().map(|&byte| vec![byte]).chain(vocabulary.comments.iter().cloned());
    Ok(Outcome {
        totals,
        lexer: lexer.map(|lexer| program.function(lexer.function).name.clone()),
        kinds: vocabulary.tokens.len() - 1,
        separators: separators.collect(),
        valid_texts,
        invalid_texts,
        dictionary: text::dictionary(&vocabulary, &learner.grammar),
        grammar,
    })
}
