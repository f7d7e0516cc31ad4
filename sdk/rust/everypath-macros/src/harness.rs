//! The attributes of harnesses. Each leaves the function in place and adds an exported symbol beside it, so their
//! order does not matter.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

use crate::Library;
use crate::tokens::{
    Attributes, Misuse, Syntax, code, inside, is, list, one, split_at_commas, stream, string,
};

/// A function that can be called without arguments.
pub struct Function {
    attributes: Attributes,
    /// The words before `fn`.
    qualifiers: Vec<TokenTree>,
    name: TokenTree,
    has_result: bool,
}

/// `item`, followed by what `addition` makes of it.
pub fn expand(
    mut item: TokenStream,
    addition: impl FnOnce(&Function) -> Result<TokenStream, Misuse>,
) -> TokenStream {
    let added = Function::read(item.clone()).and_then(|function| addition(&function));
    item.extend(added.unwrap_or_else(Misuse::into_error));
    item
}

/// Makes a harness that relies on a contract end as unsupported, where it might otherwise pass unchecked.
pub fn cut_at_start(item: TokenStream) -> TokenStream {
    let mut tokens = list(item);
    if let Some(TokenTree::Group(body)) = tokens.last_mut() {
        let statements: Vec<_> = body.stream().into_iter().collect();
        let inner_attributes =
            statements.chunks_exact(3).take_while(|three| is(&three[0], "#") && is(&three[1], "!")).count();
        let (start, rest) = statements.split_at(3 * inner_attributes);
        let statements =
            code("$ ::kani::__private::contracts_are_unsupported(); $", &[&stream(start), &stream(rest)]);
        let span = body.span();
        *body = Group::new(body.delimiter(), statements);
        body.set_span(span);
    }
    stream(&tokens)
}

impl Function {
    fn read(item: TokenStream) -> Result<Self, Misuse> {
        let tokens = list(item);
        let (attributes, rest) = Attributes::read(&tokens);
        let is_qualifier = |token: &&TokenTree| {
            matches!(token, TokenTree::Literal(_))
                || ["const", "async", "unsafe", "extern"].iter().any(|word| is(token, word))
        };
        let qualifiers: Vec<_> = rest.iter().take_while(is_qualifier).cloned().collect();
        let (name, parameters, rest) = match &rest[qualifiers.len()..] {
            [keyword, name, parameters, rest @ ..] if is(keyword, "fn") => (name, parameters, rest),
            _ => return Err(Misuse::of_macro("only a function can be a harness")),
        };
        let Some(parameter_tokens) = inside(parameters, Delimiter::Parenthesis) else {
            let message = "a harness cannot be generic; call this function from one harness for each type";
            return Err(Misuse::at(parameters.span(), message));
        };
        if !parameter_tokens.is_empty() {
            let message = "a harness cannot have parameters; make each value in its body with `any()`";
            return Err(Misuse::at(parameters.span(), message));
        }
        let has_result = match rest {
            [dash, _, result, ..] if is(dash, "-") => {
                !is(result, "!")
                    && inside(result, Delimiter::Parenthesis).is_none_or(|types| !types.is_empty())
            }
            _ => false,
        };
        Ok(Self { attributes, qualifiers, name: name.clone(), has_result })
    }

    pub fn harness(&self, options: TokenStream) -> Result<TokenStream, Misuse> {
        if self.has_result {
            let message =
                "a harness cannot return a value, since nothing would check it; use `assert!` or `unwrap`";
            return Err(Misuse::at(self.name.span(), message));
        }
        if self.is("async") {
            return Err(Misuse::at(
                self.name.span(),
                "a harness cannot be `async`; poll the future in its body",
            ));
        }
        let mut added = self.export(Library::Sdk);
        for option in split_at_commas(&list(options), Syntax::Types) {
            match option {
                [word] if is(word, "should_panic") => {
                    added.extend(self.option(Library::Sdk, "should_panic", ""))
                }
                _ => return Err(Misuse::of_macro("the only option of a harness is `should_panic`")),
            }
        }
        Ok(added)
    }

    pub fn proof(&self, options: TokenStream) -> Result<TokenStream, Misuse> {
        if !options.is_empty() {
            return Err(Misuse::of_macro("everypath supports no options of `kani::proof`; remove them"));
        }
        Ok(self.export(Library::Kani))
    }

    pub fn stub(&self, paths: TokenStream) -> Result<TokenStream, Misuse> {
        match split_at_commas(&list(paths), Syntax::Types)[..] {
            [original @ [_, ..], replacement @ [_, ..]] => Ok(self.option(
                Library::Kani,
                "stub",
                &format!("|{}|{}", spell(original), spell(replacement)),
            )),
            _ => {
                Err(Misuse::of_macro("a stub needs two paths, as in `#[kani::stub(original, replacement)]`"))
            }
        }
    }

    pub fn option(&self, library: Library, option: &str, details: &str) -> TokenStream {
        let name = one(self.name.clone());
        code(
            "$ $::__private::export_option! { $, $, $ }",
            &[&self.condition(), &library.path(), &string(option), &name, &string(details)],
        )
    }

    fn export(&self, library: Library) -> TokenStream {
        let name = one(self.name.clone());
        let mut call = code("$()", &[&name]);
        if self.is("unsafe") {
            call = code("unsafe { $ }", &[&call]);
        }
        if self.is("async") {
            call = code("::kani::block_on($)", &[&call]);
        }
        let mut added = code(
            "$ $::__private::export_harness! { $, $ }",
            &[&self.condition(), &library.path(), &name, &call],
        );
        let span = self.name.span();
        let site = format!("{}:{}:{}", self.name, span.line(), span.column());
        added.extend([self.option(library, "site", &format!("|{site}")), self.kept_functions(&site)]);
        added
    }

    /// For its stubs, the engine builds a harness again and asks for functions: a line for the harness's site, and
    /// one for each expression.
    fn kept_functions(&self, site: &str) -> TokenStream {
        let wanted = std::env::var("EVERYPATH_KEPT").unwrap_or_default();
        let lines = wanted.strip_prefix(&format!("{site}\n")).unwrap_or_default().lines();
        let keep = |(number, line): (usize, &str)| {
            let function = line.parse().unwrap_or_default();
            code(
                "$ const _: () = {
                    extern crate std as everypath_std;
                    #[used]
                    #[unsafe(export_name = everypath_std::concat!($, everypath_std::module_path!()))]
                    static mut __EVERYPATH_KEPT: *const () = $ as *const ();
                };",
                &[&self.condition(), &string(&format!("everypath.kept.{number}.")), &function],
            )
        };
        lines.enumerate().map(keep).collect()
    }

    /// `#[test]` removes the function from other builds.
    fn condition(&self) -> TokenStream {
        code(if self.attributes.arguments("test").is_empty() { "" } else { "#[cfg(test)]" }, &[])
    }

    fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|token| is(token, qualifier))
    }
}

/// A path without blanks, but for those that part two words, as in `<u8 as Default>::default`.
fn spell(path: &[TokenTree]) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut text = String::new();
    for piece in stream(path).to_string().split_whitespace() {
        if text.ends_with(is_in_word) && piece.starts_with(is_in_word) {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}
