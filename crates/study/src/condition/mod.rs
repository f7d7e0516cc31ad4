//! Reads a condition as `CPrinter` writes it: a C expression over the inputs, and after each `;` the
//! definition of a name that it uses. The text is a model's, so its size and nesting are bounded.

mod library;
#[cfg(test)]
mod tests;
mod value;

use std::collections::HashMap;

use everypath_arith::OverflowOp;
use everypath_term::{Table, Term};
pub use value::{Type, Value};

use crate::scalars::{Scalar, Scalars};
use crate::tokens::{Kind, Token, tokens, unquoted};

pub const LONGEST_CONDITION: usize = 16 << 10;
const DEEPEST_NESTING: u32 = 100;
const MOST_TABLE_ENTRIES: u64 = 4096;
/// The loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// `None` if the text is malformed.
pub fn parse(text: &str, scalars: &Scalars) -> Option<Term> {
    let tokens = tokens(Some(text).filter(|text| text.len() <= LONGEST_CONDITION)?);
    let mut parts = tokens.split(|token| token.text == ";").filter(|part| !part.is_empty());
    let mut parser = Parser::new(parts.next()?, &scalars.enumerators);
    parser.scalars = scalars.all().map(|scalar| (scalar.name.as_str(), scalar)).collect();
    for part in parts {
        let condition = std::mem::replace(&mut parser.rest, part);
        parser.definition()?;
        parser.rest = condition;
    }
    Some(parser.whole()?.truth())
}

/// The value of an expression that names no input.
pub fn parse_constant(tokens: &[Token], scalars: &Scalars) -> Option<Value> {
    Parser::new(tokens, &scalars.enumerators).whole()
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
    depth: u32,
    scalars: HashMap<&'a str, &'a Scalar>,
    enumerators: &'a HashMap<String, i64>,
    /// A name may be defined after its use, so it is read when it is first needed.
    unread: HashMap<&'a str, (Type, &'a [Token<'a>])>,
    defined: HashMap<String, Value>,
    tables: HashMap<&'a str, (Type, Table)>,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a [Token<'a>], enumerators: &'a HashMap<String, i64>) -> Self {
        let (scalars, unread, defined, tables) = Default::default();
        Self { rest, depth: 0, scalars, enumerators, unread, defined, tables }
    }

    fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| token.text)
    }

    fn next(&mut self) -> Option<&'a Token<'a>> {
        self.rest.split_off_first()
    }

    fn skip(&mut self, text: &str) -> Option<()> {
        (self.peek() == text).then(|| self.rest = &self.rest[1..])
    }

    fn whole(&mut self) -> Option<Value> {
        self.expression().filter(|_| self.rest.is_empty())
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        self.depth += 1;
        let value = if self.depth > DEEPEST_NESTING { None } else { read(self) };
        self.depth -= 1;
        value
    }

    fn expression(&mut self) -> Option<Value> {
        let condition = self.infix(0)?;
        if self.skip("?").is_none() {
            return Some(condition);
        }
        let then = self.deeper(Self::expression)?;
        self.skip(":")?;
        Some(condition.choice(&then, &self.deeper(Self::expression)?))
    }

    fn infix(&mut self, loosest: usize) -> Option<Value> {
        let mut value = self.prefix()?;
        while let Some((operator, right)) = self.operation(loosest)? {
            value = value.infix(operator, &right)?;
        }
        Some(value)
    }

    /// The next operator and its right operand, if one of this level or a tighter one follows.
    fn operation(&mut self, loosest: usize) -> Option<Option<(&'a str, Value)>> {
        let operator = self.peek();
        match LEVELS.iter().position(|level| level.contains(&operator)) {
            Some(level) if level >= loosest => {
                self.next();
                Some(Some((operator, self.deeper(|parser| parser.infix(level + 1))?)))
            }
            _ => Some(None),
        }
    }

    fn prefix(&mut self) -> Option<Value> {
        let token = self.next()?;
        self.deeper(|parser| match (token.kind, token.text) {
            (Kind::Number, text) => Value::of_number(text),
            (Kind::Quoted, text) => match unquoted(text, '\'')?[..] {
                [byte] => Some(Value::of_integer((byte as i8).into())),
                _ => None,
            },
            (Kind::Word, name) if parser.skip("(").is_some() => parser.call(name),
            (Kind::Word, name) => parser.name(name),
            (_, "(") => match parser.type_name() {
                Some(to) => parser.skip(")").and_then(|()| Some(parser.prefix()?.cast(to))),
                None => parser.expression().filter(|_| parser.skip(")").is_some()),
            },
            (_, operator @ ("!" | "-" | "+" | "~")) => parser.prefix()?.prefix(operator),
            _ => None,
        })
    }

    fn type_name(&mut self) -> Option<Type> {
        let words = self.rest.iter().map(|token| token.text);
        let words: Vec<_> = words.take_while(|word| library::TYPE_WORDS.contains(word)).collect();
        self.rest = &self.rest[words.len()..];
        (!words.is_empty()).then(|| library::named_type(&words))
    }

    fn call(&mut self, name: &str) -> Option<Value> {
        let value = match self.type_name() {
            Some(kind) => {
                self.skip(",")?;
                match name {
                    "overflows" => self.overflows(kind)?,
                    "from_bits" => Value::new(self.expression()?.term.resize(kind.width()), kind),
                    _ => return None,
                }
            }
            None => {
                let mut arguments = vec![self.expression()?];
                while self.skip(",").is_some() {
                    arguments.push(self.expression()?);
                }
                library::call(name, &arguments)?
            }
        };
        self.skip(")").map(|()| value)
    }

    /// Whether the outermost operation of what follows leaves the type.
    fn overflows(&mut self, kind: Type) -> Option<Value> {
        let Type::Integer { is_signed, .. } = kind else { return None };
        let mut left = self.prefix()?;
        let (mut operator, mut right) = self.operation(0)??;
        while let Some(next) = self.operation(0)? {
            left = left.infix(operator, &right)?;
            (operator, right) = next;
        }
        let op = match (operator, is_signed) {
            ("+", true) => OverflowOp::SignedAdd,
            ("-", true) => OverflowOp::SignedSubtract,
            ("*", true) => OverflowOp::SignedMultiply,
            ("+", false) => OverflowOp::UnsignedAdd,
            ("-", false) => OverflowOp::UnsignedSubtract,
            ("*", false) => OverflowOp::UnsignedMultiply,
            _ => return None,
        };
        Some(Value::of_truth(&Term::overflows(op, &left.bits_as(kind), &right.bits_as(kind))))
    }

    fn name(&mut self, first: &str) -> Option<Value> {
        if let Some((kind, table)) = self.tables.get(first).cloned() {
            self.skip("[")?;
            let index = self.expression()?.bits_as(Type::Integer { width: 64, is_signed: false });
            return self.skip("]").map(|()| Value::new(Term::lookup(&table, &index), kind));
        }
        // Taking the text out makes a definition that uses itself an unknown name.
        if let Some((kind, text)) = self.unread.remove(first) {
            let outer = std::mem::replace(&mut self.rest, text);
            let value = self.whole()?.cast(kind);
            self.defined.insert(first.into(), value);
            self.rest = outer;
        }
        let mut name = first.to_owned();
        loop {
            match self.peek() {
                "[" => {
                    self.next();
                    name += &format!("[{}]", self.count()?);
                    self.skip("]")?;
                }
                access @ ("." | "->") => {
                    self.next();
                    name += &format!("{access}{}", self.next()?.text);
                }
                _ => break,
            }
        }
        (self.scalars.get(name.as_str()).map(|scalar| Value::new(scalar.term(), scalar.declared)))
            .or_else(|| self.defined.get(&name).cloned())
            .or_else(|| self.enumerators.get(&name).copied().map(Value::of_integer))
            .or_else(|| library::constant(&name))
    }

    fn count(&mut self) -> Option<u64> {
        self.expression().filter(|value| matches!(value.kind, Type::Integer { .. }))?.term.as_u64()
    }

    /// `int t1 = x + 1`, or `unsigned char table1[] = {4, [7 ... 9] = 1}`.
    fn definition(&mut self) -> Option<()> {
        let kind = self.type_name()?;
        let name = self.next().filter(|token| token.kind == Kind::Word)?.text;
        if self.skip("=").is_some() {
            self.unread.insert(name, (kind, self.rest));
            return Some(());
        }
        ["[", "]", "=", "{"].into_iter().try_for_each(|symbol| self.skip(symbol))?;
        let (mut entries, mut first) = (Vec::new(), 0);
        while self.skip("}").is_none() {
            let mut last = first;
            if self.skip("[").is_some() {
                first = self.count()?;
                last = if self.skip("...").is_some() { self.count()? } else { first };
                ["]", "="].into_iter().try_for_each(|symbol| self.skip(symbol))?;
            }
            if first > last || last >= MOST_TABLE_ENTRIES {
                return None;
            }
            entries.resize(entries.len().max(last as usize + 1), 0);
            entries[first as usize..=last as usize].fill(self.expression()?.bits_as(kind).as_u64()?);
            first = last + 1;
            self.skip(",");
        }
        (self.rest.is_empty() && !entries.is_empty() && kind.width() <= 64)
            .then(|| drop(self.tables.insert(name, (kind, Table::new(kind.width(), entries)))))
    }
}
