//! The parts of a struct or an enum that a derive needs. rustc has checked the syntax already.

use proc_macro::{Delimiter, TokenStream, TokenTree};

use crate::tokens::{
    Attributes, Misuse, Syntax, code, find, inside, is, list, number, one, split_at_commas, stream,
};

pub struct DataType {
    pub attributes: Attributes,
    pub name: TokenTree,
    pub generics: Generics,
    /// The `where` clause, without that word.
    pub predicates: TokenStream,
    /// A struct has one.
    pub variants: Vec<Variant>,
}

#[derive(Default)]
pub struct Generics {
    /// The parameters with their bounds, without their defaults.
    pub declarations: TokenStream,
    pub arguments: TokenStream,
    pub type_names: Vec<TokenTree>,
}

pub struct Variant {
    pub attributes: Attributes,
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub attributes: Attributes,
    /// The name or the index: braces with these build and match every form of variant.
    pub member: TokenStream,
    /// The variable that stands for the field in a pattern.
    pub binding: TokenStream,
    pub pattern: TokenStream,
    pub of_type: Vec<TokenTree>,
}

impl DataType {
    pub fn read(item: TokenStream) -> Result<Self, Misuse> {
        let tokens = list(item);
        let (attributes, rest) = Attributes::read(&tokens);
        let [keyword, name, rest @ ..] = rest else {
            return Err(Misuse::of_macro("this trait can be derived only for a struct or an enum"));
        };
        if is(keyword, "union") {
            let message = "this trait cannot be derived for a union, whose valid values are not known; \
                           implement it by hand";
            return Err(Misuse::at(keyword.span(), message));
        }
        let (generics, rest) = Generics::read(rest);
        let (body, clause) = match rest {
            [body, clause @ .., end] if is(end, ";") && !is(body, "where") => (Some(body), clause),
            [clause @ .., end] if is(end, ";") => (None, clause),
            [clause @ .., body] => (Some(body), clause),
            [] => (None, rest),
        };
        let variants = if is(keyword, "enum") {
            let body = body.and_then(|body| inside(body, Delimiter::Brace)).unwrap_or_default();
            split_at_commas(&body, Syntax::Expressions).into_iter().filter_map(Variant::read).collect()
        } else {
            let (attributes, _) = Attributes::read(&[]);
            vec![Variant { attributes, path: code("Self", &[]), fields: fields(body) }]
        };
        let predicates = stream(clause.get(1..).unwrap_or_default());
        Ok(Self { attributes, name: name.clone(), generics, predicates, variants })
    }
}

impl Generics {
    fn read(tokens: &[TokenTree]) -> (Self, &[TokenTree]) {
        let mut generics = Self::default();
        let Some((_, rest)) = tokens.split_first().filter(|(first, _)| is(first, "<")) else {
            return (generics, tokens);
        };
        let Some(end) = find(rest, '>', Syntax::Types) else { return (generics, tokens) };
        for parameter in split_at_commas(&rest[..end], Syntax::Types) {
            let (_, parameter) = Attributes::read(parameter);
            let argument = match parameter {
                [quote, _, ..] if is(quote, "'") => &parameter[..2],
                [keyword, _, ..] if is(keyword, "const") => &parameter[1..2],
                [name, ..] => {
                    generics.type_names.push(name.clone());
                    &parameter[..1]
                }
                [] => continue,
            };
            let default = find(parameter, '=', Syntax::Types).unwrap_or(parameter.len());
            generics.declarations.extend(code("$,", &[&stream(&parameter[..default])]));
            generics.arguments.extend(code("$,", &[&stream(argument)]));
        }
        (generics, &rest[end + 1..])
    }
}

impl Variant {
    fn read(tokens: &[TokenTree]) -> Option<Self> {
        let (attributes, rest) = Attributes::read(tokens);
        let (name, rest) = rest.split_first()?;
        Some(Self { attributes, path: code("Self:: $", &[&one(name.clone())]), fields: fields(rest.first()) })
    }
}

fn fields(body: Option<&TokenTree>) -> Vec<Field> {
    let Some(TokenTree::Group(body)) = body else { return Vec::new() };
    let read = |(index, tokens)| match Attributes::read(tokens) {
        (attributes, [name, _colon, of_type @ ..]) if body.delimiter() == Delimiter::Brace => {
            let name = one(name.clone());
            Field {
                attributes,
                member: name.clone(),
                binding: name.clone(),
                pattern: name,
                of_type: of_type.to_vec(),
            }
        }
        (attributes, of_type) => {
            let (member, binding) = (number(index), code(&format!("__field_{index}"), &[]));
            let pattern = code("$: $", &[&member, &binding]);
            Field { attributes, member, binding, pattern, of_type: of_type.to_vec() }
        }
    };
    split_at_commas(&list(body.stream()), Syntax::Types).into_iter().enumerate().map(read).collect()
}
