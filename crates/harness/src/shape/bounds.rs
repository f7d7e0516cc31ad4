//! The bounds in `int a[256]` and `int m[rows][cols]`, which the debug information of a parameter leaves out.

use everypath_llvm::{Declared, Signature};

use crate::Subject;

/// For each parameter, the C between each pair of its brackets. A definition that a macro writes has none.
pub(super) fn declared(subject: &Subject, signature: &Signature) -> Vec<Vec<String>> {
    let source = std::fs::read(subject.file_of(signature)).unwrap_or_default();
    let lines = source.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.take(signature.position.line.saturating_sub(1) as usize).map(<[u8]>::len).sum();
    let text = String::from_utf8_lossy(&source[start..]);
    let declarations =
        parameter_list(&text, &signature.name).filter(|list| list.len() == signature.parameters.len());
    let declarations = declarations.unwrap_or_else(|| vec![Vec::new(); signature.parameters.len()]);
    let named = declarations.iter().zip(&signature.parameters);
    let of = |(tokens, parameter): (&Vec<&str>, &Declared)| match array_alias(subject, tokens, parameter) {
        Some(alias) => vec![format!("sizeof({alias}) / sizeof({}[0])", parameter.name)],
        None => bounds(tokens, &parameter.name),
    };
    named.map(of).collect()
}

/// The `uuid_t` in `uuid_t id`, if the parameter is a plain pointer all the same. Capitals are taken for a macro.
fn array_alias<'a>(subject: &Subject, tokens: &[&'a str], parameter: &Declared) -> Option<&'a str> {
    let ([alias, name] | ["const", alias, name]) = *tokens else { return None };
    let has_decayed =
        subject.type_of(parameter.type_id).name.ends_with('*') && parameter.pointee_type.is_some();
    (has_decayed && name == parameter.name && alias.contains(char::is_lowercase)).then_some(alias)
}

/// Words and single marks, without comments.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.trim_start();
            let Some((_, end)) =
                [("/*", "*/"), ("//", "\n")].into_iter().find(|(start, _)| text.starts_with(start))
            else {
                break;
            };
            text = text[2..].split_once(end)?.1;
        }
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let is_shift = text.starts_with("<<") || text.starts_with(">>");
        let token;
        (token, text) = text.split_at(if is_shift { 2 } else { word.max(text.chars().next()?.len_utf8()) });
        Some(token)
    })
}

fn parameter_list<'a>(text: &'a str, function: &str) -> Option<Vec<Vec<&'a str>>> {
    let mut tokens = tokens(text).take_while(|&token| token != "{");
    tokens.find(|&token| token == function)?;
    tokens.next().filter(|&token| token == "(")?;
    let (mut list, mut depth) = (vec![Vec::new()], 0);
    for token in tokens {
        match token {
            ")" if depth == 0 => return Some(list),
            "," if depth == 0 => list.push(Vec::new()),
            _ => {
                depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
                list.last_mut()?.push(token);
            }
        }
    }
    None
}

fn bounds(tokens: &[&str], name: &str) -> Vec<String> {
    let Some(position) = tokens.iter().position(|&token| token == name) else { return Vec::new() };
    let mut rest = &tokens[position + 1..];
    let mut bounds = Vec::new();
    // `int (*rows)[4]` is `int rows[][4]`.
    if let [")", after @ ..] = rest {
        (rest, bounds) = (after, vec![String::new()]);
    }
    while let Some((["[", inside @ ..], after)) =
        rest.iter().position(|&token| token == "]").map(|end| (&rest[..end], &rest[end + 1..]))
    {
        let is_keyword =
            |token: &&str| ["static", "const", "volatile", "["].contains(token) || token.contains("restrict");
        let is_simple =
            !inside.iter().any(|token| ["[", "'", "\"", "#", ".", "=", ">", "&", "|"].contains(token));
        let kept: Vec<_> = inside.iter().copied().filter(|token| is_simple && !is_keyword(token)).collect();
        bounds.push(kept.join(" "));
        rest = after;
    }
    bounds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_read_through_comments_and_keywords() {
        let text =
            "f(int n /* a, b */, int a[static n + 1], // (\r\n int (*m)[1 << K], void (*g)(int, int)) {";
        let list = parameter_list(text, "f").unwrap();
        let found: Vec<_> =
            list.iter().zip(["n", "a", "m", "g"]).map(|(tokens, name)| bounds(tokens, name)).collect();
        assert_eq!(found, [vec![], vec!["n + 1"], vec!["", "1 << K"], vec![""]]);
    }
}
