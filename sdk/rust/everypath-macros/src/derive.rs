//! The derived implementations.

use proc_macro::{TokenStream, TokenTree};

use crate::Library;
use crate::data_type::{DataType, Field, Variant};
use crate::tokens::{Misuse, code, is, list, number, one, stream};

#[derive(Clone, Copy, PartialEq)]
pub enum Derived {
    Arbitrary,
    BoundedArbitrary,
    Invariant,
}

pub fn expand(derived: Derived, library: Library, item: TokenStream) -> Result<TokenStream, Misuse> {
    let derive = Derive { derived, library: library.path(), data: DataType::read(item)? };
    let method = match derived {
        Derived::Arbitrary => code("fn any() -> Self { $ }", &[&derive.any_value()?]),
        Derived::BoundedArbitrary => code(
            "fn bounded_any<const __BOUND: ::core::primitive::usize>() -> Self { $ }",
            &[&derive.any_value()?],
        ),
        Derived::Invariant => {
            code("fn is_safe(&self) -> ::core::primitive::bool { $ }", &[&derive.is_safe()])
        }
    };
    let DataType { name, generics, predicates, .. } = &derive.data;
    Ok(code(
        "#[automatically_derived] impl< $ > $ for $ < $ > where $ $ { $ }",
        &[
            &generics.declarations,
            &derive.path_of(derived),
            &one(name.clone()),
            &generics.arguments,
            &derive.bounds(),
            predicates,
            &method,
        ],
    ))
}

struct Derive {
    derived: Derived,
    library: TokenStream,
    data: DataType,
}

impl Derive {
    fn any_value(&self) -> Result<TokenStream, Misuse> {
        let Some((last, others)) = self.data.variants.split_last() else {
            return Err(Misuse::at(self.data.name.span(), "an enum without variants has no values to make"));
        };
        let last = self.any_variant(last)?;
        if others.is_empty() {
            return Ok(last);
        }
        let mut arms = TokenStream::new();
        for (index, variant) in others.iter().enumerate() {
            arms.extend(code("$ => { $ }", &[&number(index), &self.any_variant(variant)?]));
        }
        let count = number(self.data.variants.len());
        Ok(code("match $::__private::variant($) { $ _ => { $ } }", &[&self.library, &count, &arms, &last]))
    }

    fn any_variant(&self, variant: &Variant) -> Result<TokenStream, Misuse> {
        let mut fields = TokenStream::new();
        for field in &variant.fields {
            let path = self.path_of(self.needed_of(field));
            fields.extend(code(
                "$: < $ as $ >:: $,",
                &[&field.member, &stream(&field.of_type), &path, &self.call(field)?],
            ));
        }
        let value = code("$ { $ }", &[&variant.path, &fields]);
        let constraints = self.constraints(variant);
        if constraints.is_empty() {
            return Ok(value);
        }
        Ok(code(
            "let __value = $; if let $ = &__value { $ $::assume(true $); } __value",
            &[&value, &pattern(variant), &mention(variant), &self.library, &constraints],
        ))
    }

    fn call(&self, field: &Field) -> Result<TokenStream, Misuse> {
        match field.attributes.arguments("bounded").first() {
            None => Ok(code("any()", &[])),
            Some(bound) if !bound.is_empty() => Ok(code("bounded_any::<{ $ }>()", &[bound])),
            Some(_) if self.derived == Derived::BoundedArbitrary => Ok(code("bounded_any::<__BOUND>()", &[])),
            Some(_) => Err(Misuse::of_macro("`bounded` needs the largest size here, as in `#[bounded(8)]`")),
        }
    }

    fn is_safe(&self) -> TokenStream {
        let path = self.path_of(Derived::Invariant);
        let arm = |variant: &Variant| {
            let check = |field: &Field| code("&& $::is_safe($)", &[&path, &field.binding]);
            let fields = variant.fields.iter().map(check).collect();
            code("$ => true $ $,", &[&pattern(variant), &self.constraints(variant), &fields])
        };
        if self.data.variants.is_empty() {
            return code("match *self {}", &[]);
        }
        code("match self { $ }", &[&self.data.variants.iter().map(arm).collect()])
    }

    /// `&& (condition)` for each safety constraint. Later ones may rely on earlier ones, so they short-circuit.
    fn constraints(&self, variant: &Variant) -> TokenStream {
        [&self.data.attributes, &variant.attributes]
            .into_iter()
            .chain(variant.fields.iter().map(|field| &field.attributes))
            .flat_map(|attributes| attributes.arguments("safety_constraint"))
            .map(|condition| code("&& ($)", &[&condition]))
            .collect()
    }

    /// Bounds on type parameters are preferred to bounds on the fields' types, which a recursive type cannot meet.
    fn bounds(&self) -> TokenStream {
        let mut bounds = TokenStream::new();
        for field in self.data.variants.iter().flat_map(|variant| &variant.fields) {
            let needed = self.needed_of(field);
            let words = leaves(&field.of_type);
            let names = &self.data.generics.type_names;
            let used: Vec<_> =
                names.iter().filter(|name| words.iter().any(|word| is(word, &name.to_string()))).collect();
            let has_associated_type = words.windows(2).any(|pair| {
                used.iter().any(|name| is(&pair[0], &name.to_string()))
                    && (is(&pair[1], ":") || is(&pair[1], "as"))
            });
            if used.is_empty() || is_phantom_data(&field.of_type) {
                continue;
            }
            if has_associated_type || needed == Derived::BoundedArbitrary {
                bounds.extend(code("$ : $,", &[&stream(&field.of_type), &self.path_of(needed)]));
            } else {
                bounds.extend(
                    used.into_iter().map(|name| code("$ : $,", &[&one(name.clone()), &self.path_of(needed)])),
                );
            }
        }
        bounds
    }

    fn needed_of(&self, field: &Field) -> Derived {
        match self.derived {
            Derived::Invariant => Derived::Invariant,
            _ if field.attributes.arguments("bounded").is_empty() => Derived::Arbitrary,
            _ => Derived::BoundedArbitrary,
        }
    }

    fn path_of(&self, derived: Derived) -> TokenStream {
        let template = match derived {
            Derived::Arbitrary => "$::Arbitrary",
            Derived::BoundedArbitrary => "$::BoundedArbitrary",
            Derived::Invariant => "$::Invariant",
        };
        code(template, &[&self.library])
    }
}

fn pattern(variant: &Variant) -> TokenStream {
    let fields = variant.fields.iter().map(|field| code("$,", &[&field.pattern])).collect();
    code("$ { $ }", &[&variant.path, &fields])
}

/// Keeps the fields that no constraint names from being reported as unused variables.
fn mention(variant: &Variant) -> TokenStream {
    variant.fields.iter().map(|field| code("let _ = $;", &[&field.binding])).collect()
}

fn is_phantom_data(of_type: &[TokenTree]) -> bool {
    of_type.iter().take_while(|token| !is(token, "<")).last().is_some_and(|name| is(name, "PhantomData"))
}

fn leaves(tokens: &[TokenTree]) -> Vec<TokenTree> {
    let open = |token: &TokenTree| match token {
        TokenTree::Group(group) => leaves(&list(group.stream())),
        _ => vec![token.clone()],
    };
    tokens.iter().flat_map(open).collect()
}
