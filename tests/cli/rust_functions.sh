# shellcheck shell=bash

ports() { cp "$TESTS"/cli/rust_functions/ports.* .; }

compares() { exits "$1" "$EVERYPATH" equiv "${@:2}" --out out; }

test_a_private_method_gets_inputs_from_its_types() {
  ports
  exits 1 "$EVERYPATH" run ports.rs --function Walker::look --max-elements 2 --out out
  says 'index out of bounds' 'ports.rs:52:'
  never_says function-harness.rs
  summary_has 'complete' 'any("has at most 2 elements" in line for line in assumes)'
  replays
  grep -q 'let mut cells = ' out/function-harness.rs
  cmp ports.rs "$TESTS/cli/rust_functions/ports.rs"
  exits 0 "$EVERYPATH" verify ports.rs --function look --size cells=3 --out out \
    --assume '!matches!(step, Step::Move { by: 2.. })'
  says 'proved: no assertion or check can fail'
}

test_a_port_is_proved_and_a_wrong_one_refuted() {
  ports
  compares 0 ports.c:max ports.rs:max
  says 'proved: ports.c:max and ports.rs:max are equal'
  compares 1 ports.rs:wrong_max ports.c:max
  says 'ports.rs:wrong_max and ports.c:max differ'
  replays
}

test_slices_pair_with_pointers_and_lengths() {
  ports
  compares 0 ports.c:sum ports.rs:sum
  says "has a value that both \`unsigned long\` and \`u32\` can hold"
  compares 1 ports.c:sum ports.rs:checked_sum
  says 'ports.rs:checked_sum has a bug of its own: attempt to add with overflow' 'ports.rs:15:'
  compares 0 ports.rs:negate ports.c:negate --max-elements 2
}

test_a_result_is_not_cut_down_to_the_other_type() {
  ports
  compares 1 ports.c:spaces ports.rs:wide_spaces --max-elements 2
  says 'ports.rs:wide_spaces differs: the result has a value beyond'
}

test_a_package_is_compared_with_a_file() {
  ports
  mkdir -p 'my package/src'
  printf '[package]\nname = "mine"\nedition = "2021"\n[workspace]\n' >'my package/Cargo.toml'
  printf '#![no_std]\nmod search;\n' >'my package/src/lib.rs'
  printf '\xef\xbb\xbfmod last {\r\nfn zero(all: &[u8]) -> Option<usize> { all.iter().rposition(|&one| one == 0) } }' \
    >'my package/src/search.rs'
  compares 1 ports.rs:first_zero 'my package:search::last::zero' --max-elements 2
  says 'differ on the input above' '{0, 0}'
}

test_a_function_is_extracted() {
  ports
  exits 0 "$EVERYPATH" extract ports.rs --function sum --size data=2
  { cat stdout && echo 'int main(void) { return sum(-1, (const uint8_t[]){200, 100}) != 299; }'; } >term.c
  "$CLANG" term.c -o term
  ./term
}

test_what_cannot_be_called_is_refused() {
  ports
  refuses 'is generic' run ports.rs --function largest
  refuses 'which cannot be built' verify ports.rs --function apply
  refuses 'name one that it defines: sum' run ports.rs --function summ
  refuses 'name one function' run ports.rs --function all
  refuses 'give a slice' run ports.rs --function sum --size start=2
  refuses 'no Rust expression' run ports.rs --function sum --assume 'start); evil('
  refuses 'the signatures do not match' equiv ports.c:max ports.rs:sum
  refuses 'pass --size data=N' extract ports.rs --function sum
}
