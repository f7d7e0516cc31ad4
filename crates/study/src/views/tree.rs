//! A function's syntax tree, in prefix form: `(if (< i n) (return i))`.

use everypath_hard_coded::syntax::Node;

pub fn tree(declarations: &[Node], name: &str) -> Option<String> {
    let named =
        declarations.iter().filter(|node| node.kind == "FunctionDecl" && node.name.as_deref() == Some(name));
    let body = named.flat_map(|function| &function.inner).find(|part| part.kind == "CompoundStmt")?;
    Some(children(body).join(" "))
}

fn children(node: &Node) -> Vec<String> {
    node.children().map(text).filter(|text| !text.is_empty()).collect()
}

fn text(node: &Node) -> String {
    let (node, name) = (node.bare(), node.bare().name.as_deref().unwrap_or_default());
    let calls = |function| node.descendants().any(|part| part.referent() == Some(function));
    let list = |head: &str| format!("({})", [vec![head.to_owned()], children(node)].concat().join(" "));
    let is_added_loop = || node.descendants().any(|part| part.name.as_deref() == Some("at_"));
    match node.kind.as_str() {
        "StmtExpr" if calls("klee_make_symbolic") => "input".into(),
        "DoStmt"
            if node.inner.last().is_some_and(|test| test.kind == "IntegerLiteral") && is_added_loop() =>
        {
            format!("(input {})", node.descendants().filter_map(Node::referent).nth(1).unwrap_or_default())
        }
        "" => "_".into(),
        "NullStmt" | "ImplicitValueInitExpr" => String::new(),
        "DeclRefExpr" => node.referent().unwrap_or("_").into(),
        "StringLiteral" | "PredefinedExpr" => "text".into(),
        "UnaryExprOrTypeTraitExpr" => name.into(),
        "DeclStmt" | "CStyleCastExpr" | "StmtExpr" => children(node).join(" "),
        "CompoundStmt" => match &children(node)[..] {
            [only] => only.clone(),
            all => format!("{{{}}}", all.join(" ")),
        },
        "CallExpr" => format!("({})", children(node).join(" ")),
        "VarDecl" => list(&format!("var {name}")),
        "MemberExpr" => list(&format!(".{name}")),
        "ArraySubscriptExpr" => list("[]"),
        "ConditionalOperator" => list("?"),
        "InitListExpr" => list("list"),
        kind => match (&node.opcode, &node.value) {
            (Some(operator), _) => list(operator),
            (_, Some(serde_json::Value::String(number))) => number.clone(),
            (_, Some(value)) => value.to_string(),
            _ => list(&kind.trim_end_matches("Stmt").trim_end_matches("Expr").to_lowercase()),
        },
    }
}
