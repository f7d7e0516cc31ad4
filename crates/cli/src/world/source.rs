//! The generated C, which defines what `<everypath/world.h>` declares.

use std::time::Duration;

use everypath_llvm::{Models, NamedFunction, NodeProgram, Role};

use super::quantities::Bounds;
use super::{Contents, Flags, Layout, Network, Node, Range};

const USUAL_INTERRUPTS: u8 = 2;
const USUAL_HERTZ: u32 = 16_000_000;
const USUAL_MILLIVOLTS: u32 = 3300;
const USUAL_HORIZON: Duration = Duration::from_secs(60 * 60);
const MAIN_PARAMETERS: &str = "int count, char **words, char **variables";

pub fn models(flags: &Flags, network: &Network, layout: &Layout) -> Models {
    let (programs, node_sets) = programs(layout);
    let mut board = Board { node_sets: &node_sets, functions: Vec::new(), statements: String::new() };
    for range in &layout.ranges {
        board.add_range(range, layout.node_set(&range.nodes, network.nodes));
    }
    for handler in &layout.handlers {
        board.on_nodes(layout.node_set(&handler.nodes, network.nodes), |board, program| {
            let function = board.function(&handler.function, Role::Handler, program, &handler.place);
            format!("everypath_interrupt({function}, {}, {});", handler.priority, literal(&handler.function))
        });
    }
    let Board { functions, statements, .. } = board;

    let mut source = format!(
        "#include <everypath.h>\n#include <everypath/world.h>\n\
         #define SUPPORT __attribute__((section(\"{}\")))\n\
         #define IS_AMONG(nodes) ((nodes) >> everypath_node_id() & 1)\n",
        Models::SUPPORT_SECTION
    );
    for (index, function) in functions.iter().enumerate() {
        let symbol = NamedFunction::symbol(index);
        source += &match function.role {
            Role::Handler => format!("void {symbol}(void);\n"),
            Role::Read => format!("uint64_t {symbol}(size_t, size_t);\n"),
            Role::Write => format!("void {symbol}(size_t, size_t, uint64_t);\n"),
        };
    }
    let mut fields = fields(flags, network, layout);
    if !statements.is_empty() {
        source += &format!("SUPPORT static void __everypath_describe_board(void) {{\n{statements}}}\n");
        fields.push(("describe_board", "__everypath_describe_board".into()));
    }
    let fields: String = fields.iter().map(|(name, value)| format!("    .{name} = {value},\n")).collect();
    source += &format!("const struct __everypath_world __everypath_world = {{\n{fields}}};\n");
    if network.nodes > 0 {
        source += "void __everypath_start_network(void);\n\
                   SUPPORT void __everypath_start_nodes(void) { __everypath_start_network(); }\n";
    }
    if !programs.is_empty() {
        source += &dispatch(&node_sets);
    }
    Models { source, programs, functions }
}

fn fields(flags: &Flags, network: &Network, layout: &Layout) -> Vec<(&'static str, String)> {
    let count = |count: Option<u8>| count.unwrap_or(0).to_string();
    let range = |bounds: Option<Bounds>, usual: u32| {
        let Bounds { least, most } = bounds.unwrap_or(Bounds { least: usual, most: usual });
        format!("{{{least}u, {most}u}}")
    };
    let outside = flags.sym_packets.as_deref().unwrap_or(&[0, 0]);
    let addresses = (0..network.nodes.max(1)).map(|node| layout.address(node).to_bits());
    let links =
        network.links.as_ref().map(|links| array("unsigned char", links.iter().map(|&link| link.into())));
    vec![
        ("nodes", network.nodes.to_string()),
        ("addresses", array("uint32_t", addresses)),
        ("links", links.unwrap_or("0".into())),
        ("drops", count(flags.drop)),
        ("duplicates", count(flags.duplicate)),
        ("reorders", count(flags.reorder)),
        ("reboots", count(flags.reboot)),
        ("outside_packets", outside[0].to_string()),
        ("outside_packet_size", outside[1].to_string()),
        ("horizon_milliseconds", flags.max_virtual_time.unwrap_or(USUAL_HORIZON).as_millis().to_string()),
        ("tries_every_order", u8::from(flags.every_order).to_string()),
        ("interrupts", count(flags.interrupts.or(Some(USUAL_INTERRUPTS)))),
        ("power_losses", count(flags.power_loss)),
        ("hertz", range(flags.clock, USUAL_HERTZ)),
        ("millivolts", range(flags.voltage, USUAL_MILLIVOLTS)),
    ]
}

/// The different programs, and for each a bit for each node that runs it. If no node has files or flags of its
/// own, there are none, and one set of all nodes.
fn programs(layout: &Layout) -> (Vec<NodeProgram>, Vec<u64>) {
    if !layout.has_programs() {
        return (Vec::new(), vec![u64::MAX]);
    }
    let (mut programs, mut node_sets) = (Vec::<NodeProgram>::new(), Vec::new());
    for (number, Node { name, files, defines, include_dirs, clang_flags, .. }) in
        layout.nodes.iter().enumerate()
    {
        let shared = layout.shared_files.iter().filter(|file| !files.contains(file));
        let own = NodeProgram {
            files: files.iter().chain(shared).cloned().collect(),
            defines: defines.clone(),
            include_dirs: include_dirs.clone(),
            clang_flags: clang_flags.clone(),
            node: name.clone(),
        };
        let is_same = |other: &NodeProgram| NodeProgram { node: name.clone(), ..other.clone() } == own;
        match programs.iter().position(is_same) {
            Some(index) => node_sets[index] |= 1 << number,
            None => {
                programs.push(own);
                node_sets.push(1 << number);
            }
        }
    }
    (programs, node_sets)
}

/// The entry point, a constructor and a destructor, each of which calls that of the node's own program.
fn dispatch(node_sets: &[u64]) -> String {
    let (mut declarations, mut bodies) = (String::new(), [const { String::new() }; 3]);
    for (program, nodes) in node_sets.iter().enumerate() {
        for (symbol, body) in NodeProgram::symbols(program).iter().zip(&mut bodies) {
            declarations += &format!("int {symbol}({MAIN_PARAMETERS});\n");
            *body += &format!(
                "    if (IS_AMONG({nodes:#x}ull))\n        status = {symbol}(count, words, variables);\n"
            );
        }
    }
    let ([main, construct, destruct], name) = (bodies, Models::EACH_MAIN);
    format!(
        "{declarations}\
         SUPPORT int {name}({MAIN_PARAMETERS}) {{\n    int status = 0;\n{main}    return status;\n}}\n\
         SUPPORT __attribute__((constructor)) static void __everypath_construct({MAIN_PARAMETERS}) {{\n    \
         int status;\n{construct}}}\n\
         SUPPORT __attribute__((destructor)) static void __everypath_destruct(void) {{\n    \
         int status, count = 0;\n    char **words = 0, **variables = 0;\n{destruct}}}\n"
    )
}

/// The body of `describe_board`, as it grows.
struct Board<'a> {
    node_sets: &'a [u64],
    functions: Vec<NamedFunction>,
    statements: String,
}

impl Board<'_> {
    fn add_range(&mut self, range: &Range, nodes: u64) {
        let Range { start, size, place, .. } = range;
        let name = literal(&range.name);
        self.on_nodes(nodes, |board, program| match &range.contents {
            Contents::Registers { read, write } => {
                let [read, write] = [(read, Role::Read), (write, Role::Write)].map(|(function, role)| {
                    function
                        .as_ref()
                        .map_or("0".into(), |function| board.function(function, role, program, place))
                });
                format!("everypath_map_registers({start:#x}u, {size:#x}u, {name}, {read}, {write});")
            }
            Contents::Memory { fill, is_persistent } => {
                let memory = format!("everypath_map_memory({start:#x}u, {size:#x}u, {name}, {fill})");
                match is_persistent {
                    true => format!("everypath_persistent({memory}, {size:#x}u, {name});"),
                    false => format!("{memory};"),
                }
            }
        });
    }

    /// Adds a statement for each program that one of these nodes runs.
    fn on_nodes(&mut self, nodes: u64, statement: impl Fn(&mut Self, usize) -> String) {
        for (program, own) in
            self.node_sets.iter().map(|set| set & nodes).enumerate().filter(|found| found.1 != 0)
        {
            let statement = statement(self, program);
            self.statements += &format!("    if (IS_AMONG({own:#x}ull))\n        {statement}\n");
        }
    }

    fn function(&mut self, name: &str, role: Role, program: usize, place: &str) -> String {
        self.functions.push(NamedFunction { name: name.into(), role, program, place: place.into() });
        NamedFunction::symbol(self.functions.len() - 1)
    }
}

fn array(element: &str, values: impl Iterator<Item = u32>) -> String {
    format!(
        "(const {element}[]){{{}}}",
        values.map(|value| format!("{value}u")).collect::<Vec<_>>().join(", ")
    )
}

/// With each byte escaped, no text can end it.
fn literal(text: &str) -> String {
    format!("\"{}\"", text.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>())
}
