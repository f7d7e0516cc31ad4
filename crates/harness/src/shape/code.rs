//! Recipes as C, in terms of `everypath/inputs.h`.

use everypath_ir::{Shape, TypeId};
use everypath_llvm::Signature;

use super::{Count, Inputs, Part, Recipe, SIBLING, Target, unqualified};
use crate::Subject;
use crate::inputs::validity;
use crate::layout::Scalar;
use crate::text::{self, Source};

pub(crate) struct Writer<'a> {
    pub source: &'a mut Source,
    pub subject: &'a Subject,
    pub inputs: &'a Inputs,
    /// What the names of the functions that make nodes start with.
    pub prefix: String,
}

/// Something to fill.
#[derive(Clone, Default)]
struct Place {
    /// C that names it.
    code: String,
    /// Tests call it `base`, which is C, followed by `suffix`.
    base: Option<String>,
    suffix: String,
    /// C that comes before the name of a sibling.
    scope: String,
    loops: u32,
    /// The kind of node that it is part of.
    node: Option<usize>,
}

impl Place {
    fn name(&self) -> String {
        match (&self.base, self.suffix.is_empty()) {
            (None, _) => text::literal(&self.suffix),
            (Some(base), true) => base.clone(),
            (Some(base), false) => format!("everypath_join({base}, {})", text::literal(&self.suffix)),
        }
    }

    fn expression(&self, code: &str) -> String {
        code.replace(SIBLING, &self.scope)
    }

    fn then(&self, step: &str) -> Self {
        Self {
            code: format!("{}{step}", self.code),
            suffix: format!("{}{step}", self.suffix),
            ..self.clone()
        }
    }

    /// Where the names of the members follow.
    fn inside(&self, access: &str) -> Self {
        let inside = self.then(access);
        Self { scope: inside.code.clone(), ..inside }
    }

    fn target(&self) -> Self {
        match self.base {
            None => Self {
                code: format!("(*{})", self.code),
                suffix: format!("(*{})", self.suffix),
                ..self.clone()
            },
            Some(_) => self.then("[0]"),
        }
    }
}

impl Writer<'_> {
    /// Defines a function for each kind of node.
    pub fn node_functions(&mut self) {
        let nodes = &self.inputs.nodes;
        let heads: Vec<_> = (nodes.iter().enumerate())
            .map(|(index, node)| {
                let parameters = "const char *everypath_name, int everypath_depth, void *everypath_owner";
                format!(
                    "EVERYPATH_HELPER static {} *{}({parameters})",
                    node.spelling,
                    self.node_function(index)
                )
            })
            .collect();
        heads.iter().filter(|_| nodes.len() > 1).for_each(|head| self.source.line(&format!("{head};")));
        for (index, (node, head)) in nodes.iter().zip(&heads).enumerate() {
            self.source.open(head);
            self.source.line(&format!("{} *everypath_node;", node.spelling));
            self.source.line("if (!everypath_has_node(everypath_name, everypath_depth))");
            self.source.line("    return 0;");
            let (code, base) = ("everypath_node".into(), Some("everypath_name".into()));
            self.block(&Place { code, base, node: Some(index), ..Place::default() }, &node.target);
            self.source.line("return everypath_node;");
            self.source.close();
        }
    }

    fn node_function(&self, index: usize) -> String {
        format!("{}_{}{index}", self.prefix, self.inputs.nodes[index].spelling.trim_start_matches("struct "))
    }

    /// Declares a variable for each parameter, and fills it.
    pub fn parameters(&mut self, signature: &Signature) {
        for (parameter, part) in signature.parameters.iter().zip(&self.inputs.parameters) {
            let spelling = match &part.recipe {
                Recipe::Pointer(target) if self.is_flattened(part.type_id, target) => {
                    format!("{} *", self.subject.type_of(target.element).name)
                }
                _ if self.is_callback(part.type_id) => "void *".into(),
                _ => parameter.own_type.clone(),
            };
            let space = if spelling.ends_with('*') { "" } else { " " };
            // The variable is about to hide what the file has of that name.
            if matches!(&part.recipe, Recipe::Passed(value) if *value == part.name) {
                self.source.line(&format!("__auto_type everypath_passed_{0} = {0};", part.name));
            }
            self.source.line(&format!("{spelling}{space}{};", part.name));
        }
        self.parts(&Place::default(), &self.inputs.parameters);
    }

    /// C for each argument of the call.
    pub fn arguments(&self) -> Vec<String> {
        let argument = |part: &Part| match &part.recipe {
            Recipe::Pointer(target) if self.is_flattened(part.type_id, target) => {
                format!("(void *){}", part.name)
            }
            _ => part.name.clone(),
        };
        self.inputs.parameters.iter().map(argument).collect()
    }

    fn is_flattened(&self, pointer: TypeId, target: &Target) -> bool {
        !matches!(self.subject.type_of(pointer).shape, Shape::Pointer { pointee } if pointee == Some(target.element))
    }

    fn is_callback(&self, of: TypeId) -> bool {
        let Shape::Pointer { pointee: Some(target) } = self.subject.type_of(of).shape else { return false };
        matches!(self.subject.type_of(target).shape, Shape::Opaque) && self.subject.type_of(target).size == 0
    }

    /// Each comes after those that its recipe names.
    fn parts(&mut self, inside: &Place, parts: &[Part]) {
        let mut ordered: Vec<_> = parts.iter().collect();
        let is_number = |part: &Part| super::is_integer(self.subject.type_of(part.type_id));
        let mentions = |value: &str, test: &dyn Fn(&Part) -> bool| {
            let is_named = |other: &Part| super::bounds::tokens(value).any(|word| word == other.name);
            inside.code.is_empty() && parts.iter().any(|other| test(other) && is_named(other))
        };
        let is_late = |other: &Part| !matches!(other.recipe, Recipe::Length { .. });
        ordered.sort_by_key(|part| match &part.recipe {
            Recipe::Passed(value) if is_number(part) && !mentions(value, &|_| true) => 0,
            Recipe::Length { most, .. } if !most.contains(SIBLING) => 1,
            Recipe::Length { .. } => 2,
            Recipe::Passed(value) if is_number(part) && !mentions(value, &is_late) => 3,
            Recipe::Last { .. } | Recipe::NodeCount | Recipe::Passed(_) | Recipe::Missing(_) => 5,
            _ => 4,
        });
        let counts_nodes = parts.iter().any(|part| matches!(part.recipe, Recipe::NodeCount));
        if counts_nodes {
            self.source.open("");
            self.source.line("everypath_size everypath_nodes = 0;");
        }
        for part in ordered {
            let place = inside.then(&part.name);
            if inside.code.is_empty() && has_links(&part.recipe) {
                self.source.line(&format!("everypath_nodes_left = {};", self.inputs.most_nodes));
            }
            let is_counted = counts_nodes && matches!(part.recipe, Recipe::Link(_));
            if is_counted {
                self.source.line("everypath_nodes += everypath_nodes_left;");
            }
            if part.is_bit_field {
                self.bit_field(&place, part);
            } else {
                self.fill(&place, part.type_id, &part.recipe);
            }
            if is_counted {
                self.source.line("everypath_nodes -= everypath_nodes_left;");
            }
        }
        if counts_nodes {
            self.source.close();
        }
    }

    /// It has no address, so it gets the value of a variable that fits it.
    fn bit_field(&mut self, place: &Place, part: &Part) {
        let spelling = unqualified(&self.subject.type_of(part.type_id).name);
        let spelling = if spelling == "enum" { "int" } else { &spelling };
        let holder = match place.scope.strip_suffix("->") {
            Some(pointer) => format!("(*{pointer})"),
            None => place.scope.trim_end_matches('.').to_owned(),
        };
        self.source.open("");
        self.source
            .line(&format!("static const __typeof__({holder}) everypath_mask = {{.{} = -1}};", part.name));
        self.source.line(&format!("{spelling} everypath_bits;"));
        self.fill(&Place { code: "everypath_bits".into(), ..place.clone() }, part.type_id, &part.recipe);
        self.source.line(&format!(
            "everypath_set_bits((void *)&{holder}, (const void *)&everypath_mask, sizeof everypath_mask, everypath_bits);"
        ));
        self.source.line(&format!("everypath_assume({} == everypath_bits);", place.code));
        self.source.close();
    }

    fn fill(&mut self, place: &Place, of: TypeId, recipe: &Recipe) {
        let (code, name) = (&place.code, place.name());
        let set = |value: &str| format!("EVERYPATH_SET({code}, {value});");
        match recipe {
            Recipe::Any | Recipe::AtMost(_) | Recipe::Terminated => {
                // `(*p) = 3` reads worse than `*p = 3`.
                let bare = place.suffix.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
                self.source.line(&format!("EVERYPATH_INPUT({code}, {});", bare.map_or(name, text::literal)));
                self.valid_values(place, of, None);
                match recipe {
                    Recipe::AtMost(most) => self.source.line(&format!(
                        "everypath_assume(((long long){code} >= 0) & ((long long){code} <= (long long){}));",
                        place.expression(most)
                    )),
                    Recipe::Terminated => {
                        self.source.line(&format!("everypath_assume({code}[sizeof {code} - 1] == 0);"))
                    }
                    _ => {}
                }
            }
            Recipe::Length { least, most } => {
                self.source
                    .line(&format!("EVERYPATH_LENGTH({code}, {least}, {}, {name});", place.expression(most)));
            }
            Recipe::Value(value) => self.source.line(&set(&place.expression(value))),
            Recipe::Passed(value) if value == code => {
                self.source.line(&set(&format!("everypath_passed_{value}")))
            }
            Recipe::Passed(value) => self.source.line(&set(&format!("({value})"))),
            Recipe::Zero => {
                self.source.line(&format!("__builtin_memset((void *)&{code}, 0, sizeof {code});"))
            }
            Recipe::Array { length, element, each } => {
                self.elements(place, &length.to_string(), *element, each)
            }
            Recipe::Members(parts) => self.parts(&place.inside("."), parts),
            Recipe::String(count) => {
                let length = match count {
                    Count::Terminated(most) => format!("everypath_length(\"strlen\", {name}, {most})"),
                    Count::Exactly(count) => place.expression(count),
                    Count::One => "1".into(),
                };
                self.source.line(&set(&format!("everypath_string({name}, {length})")));
            }
            Recipe::Pointer(target) if target.may_be_null => {
                self.source.line(&set("0"));
                self.source
                    .open(&format!("if (everypath_is_present({}))", text::literal(&presence(code, target))));
                self.block(place, target);
                self.source.close();
            }
            Recipe::Pointer(target) => self.block(place, target),
            Recipe::Link(kind) => {
                let depth =
                    place.node.map_or(self.inputs.link_depth.to_string(), |_| "everypath_depth - 1".into());
                let owner = if place.node == Some(*kind) { "everypath_node" } else { "0" };
                self.source.line(&set(&format!("{}({name}, {depth}, {owner})", self.node_function(*kind))));
            }
            Recipe::Owner => {
                self.source.line(&set(if place.node.is_some() { "everypath_owner" } else { "0" }))
            }
            Recipe::Last { first, next } => {
                self.source.line(&set(&format!("{}{first}", place.scope)));
                self.source.line(&format!("while ({code} && {code}->{next})"));
                self.source.line(&format!("    {}", set(&format!("{code}->{next}"))));
            }
            Recipe::NodeCount => self.source.line(&set("everypath_nodes")),
            Recipe::Missing(problem) => {
                let message =
                    format!("`{code}` {problem}; give it a value on the next line, and delete this one");
                self.source.line(&format!("#error {}", text::literal(&message)));
                self.source.line(&format!("{code} = 0; /* FILL IN */"));
            }
        }
    }

    /// Points a pointer to a new block, and fills that.
    fn block(&mut self, pointer: &Place, target: &Target) {
        let code = &pointer.code;
        match &target.count {
            Count::One => {
                self.source.line(&match target.extra_bytes {
                    0 => format!("EVERYPATH_NEW({code}, 1);"),
                    extra => {
                        format!("EVERYPATH_SET({code}, everypath_allocate(1, sizeof *{code} + {extra}));")
                    }
                });
                match &*target.each {
                    Recipe::Members(parts) => self.parts(&pointer.inside("->"), parts),
                    each => self.fill(&pointer.target(), target.element, each),
                }
            }
            Count::Exactly(count) => {
                let count = pointer.expression(count);
                self.source.line(&format!("EVERYPATH_NEW({code}, {count});"));
                self.elements(pointer, &count, target.element, &target.each);
            }
            Count::Terminated(most) => {
                let (count, name) = (format!("everypath_count{}", pointer.loops), pointer.name());
                self.source.open("");
                self.source
                    .line(&format!("everypath_size {count} = everypath_length(\"length\", {name}, {most});"));
                self.source.line(&format!("EVERYPATH_NEW({code}, {count} + 1);"));
                self.elements(pointer, &count, target.element, &target.each);
                self.source.close();
            }
        }
    }

    fn elements(&mut self, array: &Place, count: &str, element: TypeId, each: &Recipe) {
        let index = format!("everypath_i{}", array.loops);
        let head =
            format!("for (everypath_size {index} = 0; {index} < (everypath_size)({count}); {index}++)");
        let one = Place {
            code: format!("{}[{index}]", array.code),
            base: Some(format!("everypath_index({}, {index})", array.name())),
            suffix: String::new(),
            loops: array.loops + 1,
            ..array.clone()
        };
        match each {
            // Every block starts as zeros.
            Recipe::Zero => {}
            Recipe::Any => {
                self.source.line(&format!("EVERYPATH_ELEMENTS({}, {count}, {});", array.code, array.name()));
                self.valid_values(&one, element, Some(&head));
            }
            _ => {
                self.source.open(&head);
                self.fill(&one, element, each);
                self.source.close();
            }
        }
    }

    fn valid_values(&mut self, place: &Place, of: TypeId, in_loop: Option<&str>) {
        let types = self.subject.types();
        let lines = text::walk(types, &Scalar::whole(types, of), place.loops, &|scalar| {
            let condition = validity(types, scalar, &format!("{}{}", place.code, scalar.path));
            condition.iter().map(|condition| format!("everypath_assume({condition});")).collect()
        });
        let head = in_loop.filter(|_| !lines.is_empty());
        head.iter().for_each(|head| self.source.open(head));
        lines.iter().for_each(|line| self.source.line(line));
        head.iter().for_each(|_| self.source.close());
    }
}

fn has_links(recipe: &Recipe) -> bool {
    match recipe {
        Recipe::Link(_) => true,
        Recipe::Array { each, .. } | Recipe::Pointer(Target { each, .. }) => has_links(each),
        Recipe::Members(parts) => parts.iter().any(|part| has_links(&part.recipe)),
        _ => false,
    }
}

/// The elements of an array already go by the pointer's name.
fn presence(pointer: &str, target: &Target) -> String {
    if target.count == Count::One { pointer.into() } else { format!("&{pointer}[0]") }
}
