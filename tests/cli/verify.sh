# shellcheck shell=bash

verifies() { exits "$1" "$EVERYPATH" verify program.c --out out "${@:2}"; }

counted_loop() {
  program <<END
int main(void) {
  unsigned n = klee_int("n"), sum = 0;
  for (unsigned i = 0; i < n; i++)
    sum += 2;
  klee_assert($1);
}
END
}

test_a_proof_lists_its_assumptions() {
  program <<'END'
int main(void) {
  int x = klee_int("x");
  klee_assume(x < 10);
  free(malloc(1));
  if (x > 20)
    klee_assert(x == 0);
  klee_assert(x != 10);
}
END
  verifies 0 --checks -leak
  says 'proved:' 'assumes   program.c:3: ' 'allocations do not fail' 'no bugs: leak' \
    'no path reaches the assertion at program.c:6'
  never_says program.c:7
  summary_has complete "proofs[0]['verdict'] == 'proved'" "len(proofs[0]['warnings']) == 1" "len(assumes) == 3"
}

test_a_vacuous_proof_names_its_assumption() {
  program <<<$'int main(void) { int x = klee_int("x");\nklee_assume(x > 5);\nklee_assume(x < 3); }'
  verifies 3
  says 'program.c:3: no input meets this assumption'
  summary_has 'not complete'
}

test_a_loop_that_does_not_end_is_named() {
  counted_loop 'sum % 2 == 0'
  verifies 3 --max-time 2s
  says 'program.c:3: this loop' invariant
  never_says proved:
  program <<<$'int main(void) {\nfor (;;) {}\n}'
  verifies 3 --max-time 1s
  says 'program.c:2: this loop'
}

test_a_bug_after_a_loop_that_does_not_end_is_found() {
  counted_loop 'sum != 60'
  verifies 1 --jobs 1
  says 'n = 30'
}

test_unwinding_gives_a_bounded_answer() {
  counted_loop 'sum != 60'
  for flag in --jobs=2 --no-path-sat; do
    verifies 3 --unwind 29 $flag
    says bounded: 'program.c:3' '--unwind 29'
    summary_has 'not complete' "proofs[0]['verdict'] == 'bounded'"
    verifies 1 --unwind 30 $flag
  done
  sed -i 's/klee_int("n")/klee_int("n") \& 7/' program.c
  verifies 0 --unwind 7
  verifies 0 --unwind 7 --no-path-sat
}

test_unwinding_bounds_recursion() {
  program <<<'int down(int n) { return n > 0 ? down(n - 1) : 0; } int main(void) { return down(klee_int("n")); }'
  verifies 3 --unwind 4
  says bounded: 'call itself'
}

test_what_the_solver_or_the_engine_cannot_do_is_undecided() {
  hard_branch
  sed -i 's/return 1/abort()/' program.c
  verifies 3 --max-solver-time 200ms
  says 'the solver gave up' 'try '
  program <<<'int unknown(void); int main(void) { return klee_int("x") == 3 && unknown(); }'
  verifies 3
  says 'unknown function'
}

test_several_specs_get_a_folder_each() {
  program <<'END'
void good_spec(void) {}
void bad_spec(void) { klee_assert(klee_int("x") != 4); }
int main(void) { return 0; }
END
  for _ in first again; do
    verifies 1
    says '3 verdicts' 'proved    good_spec' 'refuted   bad_spec' 'proved    main'
  done
  grep -q '"bad_spec/test000001.ktest"' out/summary.json
  exits 0 "$EVERYPATH" replay out/bad_spec/test000001.ktest
  refuses out/bad_spec replay out
  touch out/good_spec/notes.txt
  refuses 'notes.txt' verify program.c --out out
  [[ -e out/bad_spec/test000001.ktest ]]
  rm out/good_spec/notes.txt
  verifies 0 --entry good_spec
  summary_has complete 'len(proofs) == 1'
}

test_an_abstraction_is_named() {
  local specs=$TESTS/proofs/specs.c
  exits 3 "$EVERYPATH" verify "$specs" --entry needs_more_spec
  says 'the real code does not fail' "the spec \`clamp_spec\`"
  exits 0 "$EVERYPATH" verify "$specs" --entry driver_spec
  says "\`read_sensor\` meets \`sensor_spec\`, which is only assumed"
  exits 3 "$EVERYPATH" verify "$TESTS/proofs/invariants.c" --entry false_later_spec
  says 'does not hold after a round' 'i = 2999999999'
  exits 0 "$EVERYPATH" verify "$TESTS/proofs/invariants.c" --entry memory_spec
  says 'ends, since its invariant has no measure'
}

test_bad_specs_and_flags() {
  program <<'END'
int f(int x) { return x; }
int g(int x) { return x; }
void nothing(void) {}
void g_spec(void);
void f_spec(void) { everypath_use_spec(g, g_spec); f(1); }
void g_spec(void) { everypath_use_spec(f, f_spec); g(1); }
void misnamed(void) { everypath_use_spec(f, nothing); }
int main(void) { nothing(); }
static void hidden_spec(void) { abort(); }
void empty_spec(void) {}
void mismatched(void) { everypath_use_spec(main, empty_spec); }
END
  refuses "\`empty_spec\` never calls \`main\`" verify program.c --entry mismatched
  refuses "a circle: \`f_spec\` uses \`g_spec\` uses \`f_spec\`" verify program.c
  says "\`hidden_spec\` is not verified"
  refuses "program.c:7: \`nothing\` is no spec" verify program.c --entry misnamed
  refuses missing verify program.c --entry missing
  refuses 'no function of that name' verify program.c --entry main --uninterpreted missing
  refuses 'returns nothing' verify program.c --entry main --uninterpreted nothing
}

test_run_merges_everything() {
  many_paths 40
  explores 0 --merge
  summary_has complete "paths['completed'] == 1"
  replays
  sed -i 's/return count/klee_assert(count != 31);\nklee_assert(count != 7)/' program.c
  explores 1 --merge
  summary_has complete 'len(bugs) == 2'
  replays
}

test_run_merges_in_regions() {
  program <<'END'
int main(void) {
  int count = 0;
  if (klee_int("before"))
    puts("before");
  klee_open_merge();
  for (int i = 0; i < 30; i++)
    if (klee_int("x") == i)
      count += klee_range(1, 3, "step");
  klee_close_merge();
  if (count == 41)
    printf("%d\n", count);
  return count;
}
END
  explores 0
  summary_has complete "paths['completed'] == 4"
  replays
}
