//! Reading and writing token streams.

use proc_macro::{Delimiter, Group, Literal, Spacing, Span, TokenStream, TokenTree};

/// A use of a macro that cannot be honoured.
pub struct Misuse {
    span: Span,
    message: &'static str,
}

impl Misuse {
    pub fn at(span: Span, message: &'static str) -> Self {
        Self { span, message }
    }

    pub fn of_macro(message: &'static str) -> Self {
        Self::at(Span::call_site(), message)
    }

    pub fn into_error(self) -> TokenStream {
        let place = |mut token: TokenTree| {
            token.set_span(token.span().located_at(self.span));
            token
        };
        code("::core::compile_error! { $ }", &[&string(self.message)]).into_iter().map(place).collect()
    }
}

/// The tokens of `template`, with the next of `parts` for each `$`. The user's tokens never pass through text,
/// which would lose their hygiene and edition.
pub fn code(template: &str, parts: &[&TokenStream]) -> TokenStream {
    fn fill(template: TokenStream, parts: &mut std::slice::Iter<&TokenStream>) -> TokenStream {
        let fill_one = |token| match token {
            TokenTree::Group(group) => one(Group::new(group.delimiter(), fill(group.stream(), parts))),
            _ if is(&token, "$") => (*parts.next().expect("each hole has a part")).clone(),
            _ => one(token),
        };
        template.into_iter().map(fill_one).collect()
    }
    fill(template.parse().expect("templates are balanced"), &mut parts.iter())
}

pub fn one(token: impl Into<TokenTree>) -> TokenStream {
    token.into().into()
}

pub fn string(text: &str) -> TokenStream {
    one(Literal::string(text))
}

pub fn number(value: usize) -> TokenStream {
    one(Literal::usize_unsuffixed(value))
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// The tokens of `stream`, without the invisible groups that `macro_rules!` puts around its fragments.
pub fn list(stream: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => list(group.stream()),
        _ => vec![token],
    };
    stream.into_iter().flat_map(open).collect()
}

/// Whether `token` is this word or punctuation mark.
pub fn is(token: &TokenTree, text: &str) -> bool {
    matches!(token, TokenTree::Ident(_) | TokenTree::Punct(_)) && token.to_string() == text
}

pub fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(list(group.stream())),
        _ => None,
    }
}

/// The outer attributes of an item, a variant or a field: for each, what stands between its brackets.
pub struct Attributes(Vec<Vec<TokenTree>>);

impl Attributes {
    /// Reads the attributes and the visibility at the start of `tokens`, and returns what follows too.
    pub fn read(mut tokens: &[TokenTree]) -> (Self, &[TokenTree]) {
        let mut attributes = Vec::new();
        while let [hash, brackets, rest @ ..] = tokens {
            let Some(attribute) = inside(brackets, Delimiter::Bracket).filter(|_| is(hash, "#")) else {
                break;
            };
            attributes.push(attribute);
            tokens = rest;
        }
        let rest = match tokens {
            [word, scope, rest @ ..] if is(word, "pub") && is_visibility_scope(scope) => rest,
            [word, rest @ ..] if is(word, "pub") => rest,
            _ => tokens,
        };
        (Self(attributes), rest)
    }

    /// The arguments of each attribute called `name`; they are empty for one without parentheses.
    pub fn arguments(&self, name: &str) -> Vec<TokenStream> {
        let arguments = |attribute: &Vec<TokenTree>| match attribute.as_slice() {
            [word, TokenTree::Group(group)] if is(word, name) => Some(group.stream()),
            [word, ..] if is(word, name) => Some(TokenStream::new()),
            _ => None,
        };
        self.0.iter().filter_map(arguments).collect()
    }
}

/// Tells `pub (crate)` from the public tuple field `pub (u8, u8)`.
fn is_visibility_scope(token: &TokenTree) -> bool {
    match inside(token, Delimiter::Parenthesis).as_deref() {
        Some([word]) => ["crate", "self", "super"].iter().any(|scope| is(word, scope)),
        Some([word, ..]) => is(word, "in"),
        _ => false,
    }
}

/// What a `<` outside all angle brackets can mean.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// It always opens a bracket.
    Types,
    /// After an operand, it compares or shifts.
    Expressions,
}

/// The index of the first `mark` outside all angle brackets.
pub fn find(tokens: &[TokenTree], mark: char, syntax: Syntax) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Punct(punct) = token else { continue };
        let before = match tokens[..index].last() {
            Some(TokenTree::Punct(before)) => Some((before.as_char(), before.spacing())),
            _ => None,
        };
        let follows_operand = matches!(before, None | Some(('<', Spacing::Joint)));
        match punct.as_char() {
            '>' if before == Some(('-', Spacing::Joint)) => {}
            found if found == mark && depth == 0 => return Some(index),
            '<' if depth > 0 || matches!(syntax, Syntax::Types) || !follows_operand => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ => {}
        }
    }
    None
}

pub fn split_at_commas(mut tokens: &[TokenTree], syntax: Syntax) -> Vec<&[TokenTree]> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let end = find(tokens, ',', syntax).unwrap_or(tokens.len());
        parts.push(&tokens[..end]);
        tokens = tokens.get(end + 1..).unwrap_or_default();
    }
    parts
}
