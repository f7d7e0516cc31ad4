# shellcheck shell=bash
# shellcheck disable=SC2016 # The backquotes are those of messages.
# The flags and the project file's tables for networks and firmware.

checks() { exits "$1" "$EVERYPATH" check "${@:2}"; }

# Takes the message, and the lines of a target after its sources, which are on line 2.
refuses_target() {
  printf '%s\n' '[targets.one]' 'sources = "program.c"' "${@:2}" >everypath.toml
  refuses "$1" check
}

# Likewise, for what only the compiled program can tell.
refuses_to_load() {
  printf '%s\n' '[targets.one]' 'sources = "program.c"' "${@:2}" >everypath.toml
  checks 2
  says "$1"
  [[ ! -e everypath-results/one ]]
}

# It fails unless the macro CLAIM holds on every node.
claiming_program() {
  program <<'END'
#include <everypath/world.h>
#define W __everypath_world
#define LINK(a, b) W.links[a * W.nodes + b]
int main(void) { klee_assert(CLAIM); }
END
}

holds() {
  explores 0 "-DCLAIM=${1//$'\n'/}" "${@:2}"
  summary_has complete 'paths["completed"] > 0'
}

test_flags_reach_the_models() {
  claiming_program
  holds 'W.nodes == 0 && W.interrupts == 5 && W.power_losses == 1 && W.hertz.least == 32768 &&
    W.hertz.most == 48000000 && W.millivolts.least == 1800 && W.millivolts.most == 3600' \
    --interrupts 5 --power-loss 1 --clock 32.768kHz..48MHz --voltage 1.8..3.6V
  holds 'everypath_node_count() == 3 && W.drops == 1 && W.duplicates == 2 && W.reorders == 3 && !W.links &&
    W.addresses[2] == 0x7f000103 && W.horizon_milliseconds == 120000 && W.interrupts == 2' \
    --nodes 3 --drop 1 --duplicate 2 --reorder 3 --max-virtual-time 2min
  holds 'W.nodes == 1 && W.outside_packets == 2 && W.outside_packet_size == 9' --sym-packets 2 9
  holds 'LINK(1, 0) && LINK(2, 3) && !LINK(3, 0) && !LINK(0, 2)' --nodes 4 --topology line
  holds 'LINK(1, 0) && LINK(0, 3) && !LINK(0, 2)' --nodes 4 --topology ring
  holds 'LINK(3, 0) && LINK(0, 2) && !LINK(1, 2)' --nodes 4 --topology star
  holds 'LINK(3, 1) && LINK(0, 2) && !LINK(0, 1)' --nodes 4 --topology '1-3, 2-0'
  explores 1 '-DCLAIM=everypath_node_id() != 63' --nodes 64
}

test_generated_code_is_not_the_users() {
  two_paths
  explores 0
  mv out plain
  explores 0 --interrupts 1 --nodes 1
  summary_has "coverage == $(python3 -c 'import json; print(json.load(open("plain/summary.json"))["coverage"])')"
}

test_bitcode_and_rust_run_as_nodes() {
  program <<<'int main(void) { klee_assert(everypath_node_id() != 2); }'
  "$CLANG" -g -c -emit-llvm -I "$TESTS/../runtime/include" program.c
  exits 0 "$EVERYPATH" run program.bc --nodes 2
  exits 1 "$EVERYPATH" run program.bc --nodes 3
  cat >node.rs <<'END'
unsafe extern "C" {
    safe fn everypath_node_id() -> i32;
}
fn main() {
    assert!(everypath_node_id() != 2);
}
END
  exits 0 "$EVERYPATH" run node.rs --nodes 2
  exits 1 "$EVERYPATH" run node.rs --nodes 3
}

test_flags_that_do_not_fit_are_refused() {
  two_paths
  refuses '--drop needs a network; add --nodes' run program.c --drop 1
  refuses '--topology needs a network' run program.c --topology line --interrupts 1
  refuses '65 is not in 1..=64' run program.c --nodes 65
  refuses 'there is no node `2`; the nodes are 0 to 1' run program.c --nodes 2 --topology 0-1,1-2
  refuses 'links a node to itself' run program.c --nodes 2 --topology 1-1
  refuses 'and got `mesh`' run program.c --nodes 2 --topology mesh
  refuses 'a COUNT from 1 to 64' run program.c --sym-packets 0 4
  refuses 'put its lower end first' run program.c --clock 48MHz..8MHz
  for rate in 8 0Hz 1.5Hz 5GHz 8MHz.. -1MHz 3V; do refuses 'expected a rate' run program.c --clock="$rate"; done
  refuses 'expected a voltage' run program.c --voltage 3.3
  refuses 'leave out --merge' run program.c --merge --power-loss 1
  for verb in verify equiv deepest extract grammar; do refuses "'--nodes'" $verb program.c --nodes 2; done
}

test_the_stored_project_runs_a_program_per_node_and_a_board() {
  cp -r "$TESTS/cli/world/format_1" 'my project'
  checks 0 --project 'my project' --out results
  never_says warning
  cd 'my project' || return
  sed -i 's/ANSWER = 42/ANSWER = 41/; s/fill = 0xff/fill = 0xfe/' everypath.toml
  checks 1
  says client.c: board.c:
  never_says everypath_program
  rm ./*.c
  exits 0 "$EVERYPATH" show everypath-results/pair
}

test_a_stub_holds_in_each_program_that_knows_the_function() {
  program <<<'int real(void) { abort(); } int fake(void) { return 0; } int main(void) { return real(); }'
  echo 'int main(void) { return 0; }' >other.c
  cat >everypath.toml <<'END'
[targets.one]
stub = "real=fake"
node = [{ name = "a", sources = "other.c" }, { name = "b", sources = "program.c" }]
END
  checks 0
  sed -i 's/real=/reel=/' everypath.toml
  checks 2
  says 'cannot replace `reel`'
}

test_bad_nodes_are_named() {
  two_paths
  local two='node = [{ name = "a" }, { name = "b" }]'
  refuses_target 'there is no node `c`; the nodes are a, b, or 0 to 1' "$two" 'topology = ["a-b", "b-c"]'
  refuses_target 'toml:4: there is no node `c`' "$two" 'interrupt = [{ handler = "f", nodes = "c" }]'
  refuses_target '`nodes` is 3, and the list of nodes has 2' "$two" 'nodes = 3'
  refuses_target 'two nodes are named `a`' 'node = [{ name = "a" }, { name = "a" }]'
  refuses_target '`a` and `b` both have the address 127.0.1.2' 'node = [{ name = "a", address = "127.0.1.2" }, { name = "b" }]'
  refuses_target 'expected an IPv4 address' 'node = [{ name = "a", address = "224.0.0.1" }]'
  refuses_target 'did you mean `sources`?' 'node = [{ name = "a", source = "program.c" }]'
  refuses_target 'use a letter' 'node = [{ name = "a-b" }]'
  refuses_target '--drop needs a network' 'drop = 1'
  refuses_target 'only `run` takes this' 'verb = "verify"' "$two"
  refuses_target 'only `run` takes this' 'verb = "verify"' '[defaults]' 'target = "riscv32"'
  refuses_to_load 'for the node `b`, the program does not define `main`' 'node = [{ name = "a" }, { name = "b", define = "main=other" }]'
}

test_bad_memory_and_interrupts_are_named() {
  program <<<'int count; int narrow(int offset) { return 0; } int main(void) { return 0; }'
  local uart=('[[targets.one.memory]]' 'name = "uart"' 'kind = "registers"' 'size = "1K"')
  refuses_target 'toml:9: the ranges `uart` and `ram` overlap at 0x400003ff' "${uart[@]}" 'start = 0x40000000' \
    '[[targets.one.memory]]' 'name = "ram"' 'kind = "plain"' 'start = 0x400003ff' 'size = 4'
  refuses_target '`uart` overlaps 0x28000000' "${uart[@]}" 'start = 0x27ffff00'
  refuses_target '`uart` overlaps 0xf0000000' "${uart[@]}" 'start = 0xfe000000'
  refuses_target '`uart` must end before the byte at 0xffffffff' "${uart[@]}" 'start = 0xfffffc00'
  refuses_target 'needs the key `start`' "${uart[@]}"
  refuses_target 'the kind `registers` has no such key' "${uart[@]}" 'start = 0x40000000' 'persistent = true'
  refuses_target 'listed twice' 'interrupt = [{ handler = "f" }, { handler = "f" }]'
  refuses_to_load 'toml:3: `tick` is not a function that the program defines' 'interrupt = [{ handler = "tick" }]'
  refuses_to_load '`count` is not a function' 'interrupt = [{ handler = "count" }]'
  refuses_to_load '`f(); /*` is not a function' 'interrupt = [{ handler = "f(); /*" }]'
  refuses_to_load 'another type than `uint64_t narrow(size_t offset' "${uart[@]}" 'start = 0x40000000' 'read = "narrow"'
}
