//! clang's syntax tree of a C file.

use std::ops::Range;
use std::path::Path;

use everypath_llvm::CompileOptions;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Error, compiler};

pub const MOST_DEPTH: usize = 300;

/// A part that is absent, such as the condition of `for (;;)`, has an empty `kind`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    pub kind: String,
    pub name: Option<String>,
    pub opcode: Option<String>,
    pub value: Option<serde_json::Value>,
    pub inner: Vec<Node>,
    pub referenced_decl: Option<Box<Node>>,
    pub(crate) id: String,
    pub(crate) storage_class: Option<String>,
    /// Stands in place of `inner` where an array has more elements than values.
    #[serde(rename = "array_filler")]
    pub(crate) array_filler: Vec<Node>,
    #[serde(rename = "type")]
    declared_type: Type,
    loc: Box<Location>,
    range: Box<Ends>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    qual_type: String,
    desugared_qual_type: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Ends {
    begin: Location,
    end: Location,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Location {
    offset: Option<usize>,
    tok_len: usize,
    included_from: Option<IgnoredAny>,
    spelling_loc: Option<Box<Location>>,
    expansion_loc: Option<Box<Location>>,
    is_macro_arg_expansion: bool,
}

/// The declarations of the file itself, without those of its headers.
pub fn parse(file: &Path, options: &CompileOptions) -> Result<Vec<Node>, Error> {
    let tree = compiler::syntax_tree(file, options)?;
    // Each level is indented by four spaces.
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    if tree.split(|&byte| byte == b'\n').any(|line| indent(line) > 4 * MOST_DEPTH) {
        return Err(Error::TooDeep);
    }
    let mut reader = serde_json::Deserializer::from_slice(&tree);
    reader.disable_recursion_limit();
    let mut declarations = Node::deserialize(&mut reader)?.inner;
    declarations.retain(|declaration| declaration.loc.token().is_some());
    Ok(declarations)
}

impl Node {
    /// Its bytes in the file. What a macro's body gives has those of the macro's name.
    pub fn span(&self) -> Option<Range<usize>> {
        Some(self.range.begin.token()?.start..self.range.end.token()?.end).filter(|span| !span.is_empty())
    }

    /// As the source has it.
    pub fn type_name(&self) -> &str {
        &self.declared_type.qual_type
    }

    /// With a typedef resolved.
    pub(crate) fn plain_type(&self) -> &str {
        self.declared_type.desugared_qual_type.as_deref().unwrap_or(self.type_name())
    }

    pub(crate) fn name_span(&self) -> Option<Range<usize>> {
        self.loc.token()
    }

    /// The name of the macro that it begins in.
    pub(crate) fn macro_span(&self) -> Option<Range<usize>> {
        self.range.begin.expansion_loc.as_ref()?.token()
    }

    /// The name that it refers to.
    pub fn referent(&self) -> Option<&str> {
        self.referenced_decl.as_ref()?.name.as_deref()
    }

    /// Without the parentheses and implicit casts around it.
    pub fn bare(&self) -> &Self {
        match (self.kind.as_str(), self.inner.first()) {
            ("ImplicitCastExpr" | "ParenExpr" | "ConstantExpr", Some(inner)) => inner.bare(),
            _ => self,
        }
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.inner.iter().chain(&self.array_filler)
    }

    /// Itself and all below it, in the order of the source.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children().rev())))
    }
}

impl Location {
    fn token(&self) -> Option<Range<usize>> {
        match (&self.spelling_loc, &self.expansion_loc) {
            (Some(spelling), Some(expansion)) if expansion.is_macro_arg_expansion => {
                // An argument that is itself a macro is spelled at its definition, which comes earlier.
                let name = expansion.token()?;
                spelling.token().filter(|token| token.start > name.start)
            }
            (_, Some(expansion)) => expansion.token(),
            _ => {
                self.offset.filter(|_| self.included_from.is_none()).map(|start| start..start + self.tok_len)
            }
        }
    }
}
