//! Finds the data that a program is written to run on.
//!
//! It lies in the drivers: `main`, and the functions without parameters that a driver calls. Literals elsewhere are
//! part of the algorithm.

use std::ops::Range;

use crate::literal::{self, Number, Values};
use crate::syntax::Node;
use crate::{Datum, Place, calls};

const RAND_MAX: i128 = 0x7fff_ffff;

pub struct Found {
    pub data: Vec<Datum>,
    pub expectations: Vec<Range<usize>>,
}

struct Finder<'a> {
    text: &'a [u8],
    declarations: &'a [Node],
    main: &'a Node,
    drivers: Vec<&'a Node>,
    /// The ids of variables that are counted up somewhere.
    counters: Vec<&'a str>,
    formats: Vec<&'a str>,
    /// Arguments that a macro evaluates twice, which would make two inputs of one.
    repeated: Vec<Range<usize>>,
    data: Vec<Datum>,
    limits: Vec<Datum>,
}

pub fn find(text: &[u8], declarations: &[Node], main: &Node) -> Found {
    let reached = calls::reached(declarations, main);
    let code = || reached.iter().flat_map(|function| function.descendants());
    let counted = code().filter(|node| matches!(node.opcode.as_deref(), Some("++" | "+=" | "*=")));
    let counters = counted.filter_map(|node| variable_id(node.inner.first()?)).collect();
    let formats = code().filter_map(format_variable).collect();
    let (drivers, data, limits, repeated) = Default::default();
    let mut finder = Finder { text, declarations, main, drivers, counters, formats, data, limits, repeated };
    finder.enter(main);
    // These are called through pointers, as from a table of tests.
    if finder.data.is_empty() {
        let plain = declarations
            .iter()
            .filter(|node| node.is("FunctionDecl") && calls::parameters(node).count() == 0);
        let globals = || declarations.iter().filter(|node| node.is("VarDecl")).flat_map(Node::descendants);
        plain
            .filter(|function| {
                code().chain(globals()).any(|node| node.referent() == function.name.as_deref())
            })
            .for_each(|function| finder.enter(function));
    }
    finder.data.retain(|datum| datum.place.span().is_none_or(|span| !finder.repeated.contains(span)));
    // A global that only the algorithm names is one of its tables, unless the drivers have no data.
    if finder.data.is_empty() {
        code().for_each(|node| finder.global(node));
    }
    if finder.data.is_empty() {
        finder.data = std::mem::take(&mut finder.limits);
    }
    let expectations = finder.expectations();
    let mut data = finder.data;
    for index in 0..data.len() {
        let base = data[index].name.clone();
        for number in 2.. {
            if !data[..index].iter().any(|earlier| earlier.name == data[index].name) {
                break;
            }
            data[index].name = format!("{base}{number}");
        }
    }
    Found { data, expectations }
}

impl<'a> Finder<'a> {
    fn enter(&mut self, function: &'a Node) {
        if !self.drivers.iter().any(|driver| driver.id == function.id) {
            self.drivers.push(function);
            calls::body(function).into_iter().for_each(|body| self.visit(body, "random"));
        }
    }

    /// `name` is that of the variable which receives the value.
    fn visit(&mut self, node: &'a Node, name: &str) {
        if let Some(datum) = self.random(node, name) {
            return self.add(datum);
        }
        match (node.kind.as_str(), node.opcode.as_deref(), &node.inner[..]) {
            ("UnaryExprOrTypeTraitExpr", ..) => {}
            ("DeclRefExpr", ..) => self.global(node),
            ("DeclStmt", _, variables) => variables.iter().for_each(|variable| self.local(variable, node)),
            ("ForStmt", _, [.., condition, _, body])
            | ("WhileStmt", _, [condition, body])
            | ("DoStmt", _, [body, condition]) => {
                self.limit(condition);
                if condition.descendants().any(|node| self.random(node, name).is_some()) {
                    self.visit(condition, name);
                }
                self.visit(body, name);
            }
            ("BinaryOperator", Some("="), [target, value]) => {
                self.visit(target, name);
                if !variable_id(target).is_some_and(|id| self.counters.contains(&id)) {
                    self.value(value, node, place_name(target));
                }
            }
            ("CallExpr", _, [_, arguments @ ..]) => self.call(node, arguments, name),
            ("InitListExpr", ..) => node.children().for_each(|element| self.value(element, node, name)),
            _ => node.children().for_each(|child| self.visit(child, name)),
        }
    }

    fn call(&mut self, call: &'a Node, arguments: &'a [Node], name: &str) {
        let Some(function) = calls::callee(call).and_then(|name| calls::function(self.declarations, name))
        else {
            return arguments.iter().for_each(|argument| self.visit(argument, name));
        };
        let parameters: Vec<_> = calls::parameters(function).collect();
        let is_like_printf = function.type_name().ends_with("...)");
        for (argument, parameter) in arguments.iter().zip(&parameters).filter(|_| !is_like_printf) {
            self.value(argument, call, parameter.name.as_deref().unwrap_or("argument"));
        }
        if parameters.is_empty() {
            self.enter(function);
        }
    }

    fn value(&mut self, node: &'a Node, parent: &Node, name: &str) {
        // What has its parent's span comes from the middle of a macro, and cannot be replaced.
        let span = node.span().filter(|span| Some(span) != parent.span().as_ref() && !self.opens_macro(span));
        // A string that fills an array member must stay a literal.
        let text = Values::of_text(node, u64::MAX).filter(|_| node.plain_type().ends_with('*'));
        let datum = span.zip(text.or_else(|| Values::of_number(node))).map(
            |(span, Values { range, length, c_type })| {
                let place =
                    if length.is_some() { Place::Text(span.clone()) } else { Place::Number(span.clone()) };
                self.datum(name, span.start, range, length, &c_type, place)
            },
        );
        match datum {
            Some(datum) => self.add(datum),
            None => self.visit(node, name),
        }
    }

    fn local(&mut self, variable: &'a Node, statement: &Node) {
        let (Some(name), Some(value)) = (&variable.name, initial_value(variable)) else { return };
        // The statement that overwrites an array would come too late for `int a[] = {3, 1}, first = a[0];`.
        let is_read_at_once = evaluated(statement).any(|node| variable_id(node) == Some(&variable.id));
        let whole =
            statement.span().filter(|_| !is_read_at_once).and_then(|span| self.variable(variable, span.end));
        let is_static = variable.storage_class.as_deref() == Some("static");
        match whole {
            _ if self.formats.contains(&variable.id.as_str()) => {}
            _ if is_static && !variable.plain_type().starts_with("const ") => {}
            Some(datum)
                if datum.length.is_some()
                    && (!is_static || self.main.descendants().any(|node| node.id == variable.id)) =>
            {
                self.add(datum)
            }
            _ if is_static => {}
            _ if self.counters.contains(&variable.id.as_str()) && Number::of(value).is_some() => {}
            _ => self.value(value, variable, name),
        }
    }

    fn global(&mut self, reference: &Node) {
        let Some(id) = variable_id(reference) else { return };
        if self.counters.contains(&id) || self.formats.contains(&id) {
            return;
        }
        let Some(declared) = self.declarations.iter().find(|variable| variable.id == id) else { return };
        let mut namesakes = self.declarations.iter().filter(|variable| variable.name == declared.name);
        let start = calls::body(self.main).and_then(Node::span).map(|span| span.start + 1);
        if let Some(datum) = namesakes.find_map(|variable| self.variable(variable, start?)) {
            self.add(datum);
        }
    }

    /// A number, an array of numbers or a string.
    fn variable(&self, variable: &Node, at: usize) -> Option<Datum> {
        let (name, value, name_span) =
            (variable.name.as_ref()?, initial_value(variable)?, variable.name_span()?);
        let Values { range, length, c_type } = match literal::dimensions(variable)?.first() {
            None => Values::of_number(value)?,
            Some(&size) => Values::of_text(value, size).or_else(|| Values::of_array(value))?,
        };
        let declaration = variable.span()?.start..name_span.start;
        let consts: Vec<_> =
            declaration.map(|start| start..start + 5).filter(|span| self.is_word(span, b"const")).collect();
        // A `const` in a macro or a typedef cannot be taken away.
        if consts.is_empty() && self.may_be_const(variable.plain_type()) {
            return None;
        }
        let place = Place::Variable { variable: name.clone(), at, consts };
        Some(self.datum(name, name_span.start, range, length, &c_type, place))
    }

    fn may_be_const(&self, c_type: &str) -> bool {
        let first = c_type.split([' ', '[']).next();
        let alias =
            self.declarations.iter().find(|node| node.is("TypedefDecl") && node.name.as_deref() == first);
        first == Some("const") || alias.is_some_and(|alias| alias.plain_type().starts_with("const "))
    }

    /// `rand()`, or its remainder by a constant.
    fn random(&self, node: &Node, name: &str) -> Option<Datum> {
        let is_rand = |node: &Node| {
            calls::callee(node.bare()).is_some_and(|callee| {
                ["rand", "random"].contains(&callee) && calls::function(self.declarations, callee).is_none()
            })
        };
        let most = match (node.opcode.as_deref(), &node.inner[..]) {
            (Some("%"), [call, divisor]) if is_rand(call) => match Number::of(divisor)? {
                Number::Whole(divisor @ 2..=RAND_MAX) => divisor - 1,
                _ => return None,
            },
            _ if node.is("CallExpr") && is_rand(node) => RAND_MAX,
            _ => return None,
        };
        let span = node
            .span()
            .filter(|span| self.text.get(span.clone()).is_some_and(|text| text.starts_with(b"rand")))?;
        let range = (Number::ZERO, Number::Whole(most));
        Some(self.datum(name, span.start, range, None, &literal::number_type(node)?, Place::Random(span)))
    }

    fn limit(&mut self, condition: &Node) {
        if let (Some("<" | "<="), [_, limit]) = (condition.opcode.as_deref(), &condition.inner[..])
            && let Some(Values { range, c_type, .. }) = Values::of_number(limit)
            && let Some(span) = limit.span().filter(|span| Some(span) != condition.span().as_ref())
        {
            self.limits.push(self.datum("limit", span.start, range, None, &c_type, Place::Limit(span)));
        }
    }

    /// A driver that draws random data asserts what holds of any data, and so keeps its assertions.
    fn expectations(&self) -> Vec<Range<usize>> {
        let is_random = |driver: &Node| driver.descendants().any(|node| self.random(node, "").is_some());
        let code =
            self.drivers.iter().filter(|driver| !is_random(driver)).flat_map(|driver| driver.descendants());
        let mut names: Vec<_> =
            code.filter_map(Node::macro_span).filter(|span| self.is_word(span, b"assert")).collect();
        names.sort_by_key(|span| span.start);
        names.dedup();
        names
    }

    fn add(&mut self, datum: Datum) {
        let is_same = |other: &Datum| match (&other.place, &datum.place) {
            (
                Place::Variable { variable: a, at: here, .. },
                Place::Variable { variable: b, at: there, .. },
            ) => (a, here) == (b, there),
            (a, b) => a.span().is_some() && a.span() == b.span(),
        };
        match (self.data.iter().any(is_same), datum.place.span()) {
            (false, _) => self.data.push(datum),
            (true, span) => self.repeated.extend(span.cloned()),
        }
    }

    fn datum(
        &self,
        name: &str,
        offset: usize,
        (least, most): (Number, Number),
        length: Option<u64>,
        c_type: &str,
        place: Place,
    ) -> Datum {
        let line = 1 + self.text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Datum { name: name.into(), line, least, most, length, c_type: c_type.into(), place }
    }

    fn is_word(&self, span: &Range<usize>, word: &[u8]) -> bool {
        let is_in_word =
            |at: usize| self.text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.text.get(span.clone()) == Some(word)
            && !is_in_word(span.start.wrapping_sub(1))
            && !is_in_word(span.end)
    }

    fn opens_macro(&self, span: &Range<usize>) -> bool {
        self.text.get(span.end..).is_none_or(|rest| rest.trim_ascii_start().starts_with(b"("))
    }
}

fn initial_value(variable: &Node) -> Option<&Node> {
    let is_code = |node: &&Node| !node.kind.ends_with("Attr") && !node.kind.ends_with("Comment");
    variable.inner.iter().find(is_code).filter(|_| variable.is("VarDecl"))
}

fn variable_id(node: &Node) -> Option<&str> {
    node.bare()
        .referenced_decl
        .as_ref()
        .filter(|referent| referent.is("VarDecl"))
        .map(|referent| referent.id.as_str())
}

/// The last name in `a[i].b`, leaving out indices.
fn place_name(target: &Node) -> &str {
    let target = target.bare();
    let own = target.name.as_deref().filter(|name| !name.is_empty()).or(target.referent());
    own.or_else(|| target.inner.first().map(place_name)).unwrap_or("value")
}

/// All below a node, apart from the operands of `sizeof`.
fn evaluated(node: &Node) -> Box<dyn Iterator<Item = &Node> + '_> {
    let children = node.children().filter(|child| !child.is("UnaryExprOrTypeTraitExpr"));
    Box::new(std::iter::once(node).chain(children.flat_map(evaluated)))
}

/// The variable that a call such as `printf` takes its format from.
fn format_variable(call: &Node) -> Option<&str> {
    let name = calls::callee(call).filter(|name| name.ends_with("printf") || name.ends_with("scanf"))?;
    let position = if name.ends_with("nprintf") {
        3
    } else if ["printf", "scanf"].contains(&name) {
        1
    } else {
        2
    };
    variable_id(call.inner.get(position)?)
}
