//! Which functions a program calls.

use crate::syntax::Node;

const INPUT_FUNCTIONS: [&str; 22] = [
    "scanf",
    "vscanf",
    "fscanf",
    "vfscanf",
    "wscanf",
    "getchar",
    "getchar_unlocked",
    "getwchar",
    "getc",
    "getc_unlocked",
    "fgetc",
    "getch",
    "gets",
    "fgets",
    "getline",
    "getdelim",
    "fread",
    "read",
    "readline",
    "recv",
    "recvfrom",
    "recvmsg",
];

/// The definition of the function with that name.
pub fn function<'a>(declarations: &'a [Node], name: &str) -> Option<&'a Node> {
    declarations
        .iter()
        .find(|node| node.is("FunctionDecl") && node.name.as_deref() == Some(name) && body(node).is_some())
}

pub fn body(function: &Node) -> Option<&Node> {
    function.inner.iter().find(|node| node.is("CompoundStmt"))
}

pub fn parameters(function: &Node) -> impl Iterator<Item = &Node> {
    function.inner.iter().filter(|node| node.is("ParmVarDecl"))
}

pub fn callee(node: &Node) -> Option<&str> {
    node.inner.first().filter(|_| node.is("CallExpr"))?.bare().referent()
}

/// `main`, and the functions of the file that it can reach.
pub fn reached<'a>(declarations: &'a [Node], main: &'a Node) -> Vec<&'a Node> {
    let (mut functions, mut next) = (vec![main], 0);
    while let Some(&caller) = functions.get(next) {
        for callee in named_functions(caller).filter_map(|name| function(declarations, name)) {
            if !functions.iter().any(|known| known.id == callee.id) {
                functions.push(callee);
            }
        }
        next += 1;
    }
    functions
}

pub fn input_function<'a>(declarations: &'a [Node], main: &'a Node) -> Option<&'a str> {
    let mut named = reached(declarations, main).into_iter().flat_map(named_functions);
    named.find(|name| INPUT_FUNCTIONS.contains(name) && function(declarations, name).is_none())
}

fn named_functions(caller: &Node) -> impl Iterator<Item = &str> {
    let referents = caller.descendants().filter_map(|node| node.referenced_decl.as_deref());
    referents.filter(|referent| referent.is("FunctionDecl")).filter_map(|referent| referent.name.as_deref())
}
