# shellcheck shell=bash

descends() { exits "$1" "$EVERYPATH" deepest program.c --out out "${@:2}"; }

test_a_bound_spares_listing_the_paths() {
  grep -v 'assert(' "$TESTS/paths/insertion_sort.c" | sed 's/N = 6/N = 12/; s/  return 0/  ; return 0/' >program.c
  descends 0
  says 'proved: the deepest path has 66 constraints' 'a = {' 'path:   a[0]'
  summary_has "most_constrained['proved'] and most_constrained['bound'] == 66" 'not complete' \
    "most_constrained['complexity']['conditions'] == 66"
  [[ -s out/test000001.kquery ]]
  z3 out/test000001.smt2 | grep -qx sat
  replays
}

test_the_deep_side_is_not_the_one_that_the_model_takes() {
  program <<'END'
int main(void) {
  char bytes[60];
  int count = 0;
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  for (int i = 0; i < 60; i += 2)
    if (bytes[i] == 'x' && bytes[i + 1] > 9)
      count++;
  return count;
}
END
  descends 0 --top 3
  summary_has "most_constrained['proved'] and most_constrained['constraints'] == 60" 'len(files) == 3'
  [[ $(grep -c 'with 60 constraints' stdout) == 3 ]]
}

test_the_top_paths_are_the_deepest() {
  program <<<'int main(void) { int n = klee_range(0, 9, "n"), i = 0; while (i < n) i++; return i; }'
  descends 0 --top 4
  [[ $(grep -o 'with [0-9]* con' stdout | tr -dc 0-9) == 8876 ]]
}

test_with_no_bound_nothing_is_proved() {
  program <<<'int main(void) { int n = 0; while (klee_int("more")) n ^= 1; return n; }'
  descends 0 --max-time 1s --max-depth 50
  says 'not proved' 'no bound is known'
  summary_has "not most_constrained['proved'] and 'bound' not in most_constrained"
}

test_a_path_that_is_cut_may_hide_a_deeper_one() {
  program <<<'int unknown(void); int main(void) { if (klee_int("x")) return unknown(); return klee_int("y") && klee_int("z"); }'
  descends 0
  says 'not proved' 'unknown function'
}

test_without_a_path_it_is_undecided() {
  program <<<'int main(void) { klee_assume(0); }'
  descends 3
}

test_a_bug_on_a_shallow_path_is_reported() {
  program <<<'int main(void) { if (klee_int("a")) abort(); if (klee_int("b")) return 1; }'
  exits 1 "$EVERYPATH" deepest program.c --out out
  summary_has complete 'len(bugs) == 1' 'most_constrained["constraints"] == 2'
}

# Merged, both sides get the second block at one address.
address_bits() {
  program <<END
int main(void) {
  int count = 0;
  for (int i = 0; i < $1; i++)
    if (klee_int("slow")) count++;
  void *first = klee_int("allocates") ? NULL : malloc(16), *second = malloc(16);
  for (int i = 0; i < 5 && (uintptr_t)second % 64 == 0; i++)
    if (klee_int("deep")) count++;
  free(first);
  free(second);
}
END
}

test_the_bits_of_an_address_leave_no_bound() {
  address_bits 30
  exits 0 "$EVERYPATH" deepest program.c --out out --max-time 2s
  says 'no bound is known'
  address_bits 0
  exits 0 "$EVERYPATH" verify program.c
  says 'objects lie at the addresses'
}

test_a_limit_holds_for_both_searches() {
  many_paths 30
  exits 0 "$EVERYPATH" deepest program.c --out out --max-depth 3
  says 'not proved'
  exits 0 "$EVERYPATH" deepest program.c --out out
  summary_has 'stopped_by is None' 'reasons == {"not-deeper"}' 'most_constrained["proved"]'
}
