# shellcheck shell=bash

test_other_status_differs() {
  two_paths
  explores 0
  sed -i 's/return 1/return 2/' program.c
  exits 1 "$EVERYPATH" replay out
  says 'program.c has changed' 'should exit with status 1, but natively it exits with status 2'
  says '2 tests: 1 as predicted, 1 DIFFERENT'
}

test_other_output_differs() {
  program <<<'int main(void) { puts("one"); puts("two"); }'
  explores 0
  sed -i 's/two/too/' program.c
  exits 1 "$EVERYPATH" replay out
  says 'line 2 of its output should have "two\n", but natively has "too\n"'
}

test_unpredicted_bug_differs() {
  program <<<'int main(void) { volatile int n = 5; n += 1; }'
  explores 0
  sed -i 's/= 5/= 2147483647/' program.c
  exits 0 "$EVERYPATH" replay out
  exits 1 "$EVERYPATH" replay out --sanitize
  says 'not predicted: signed integer overflow'
}

test_assertion_that_holds_natively_differs() {
  program <<<'int main(void) { if (klee_int("x") == 7) abort(); }'
  explores 1 --tests=bugs
  exits 0 "$EVERYPATH" replay out
  says 'confirmed: abort at program.c:1: dies of SIGABRT'
  sed -i 's/== 7/== 8/' program.c
  exits 1 "$EVERYPATH" replay out
}

test_input_that_does_not_fit_differs() {
  two_paths
  explores 0
  sed -i 's/klee_int("x")/__VERIFIER_nondet_char()/' program.c
  exits 1 "$EVERYPATH" replay out
  says '2 DIFFERENT' 'the program asks for 1 bytes'
}

test_endless_native_run_is_stopped() {
  two_paths
  explores 0
  sed -i 's/return 1/for (;;) {}/' program.c
  exits 1 "$EVERYPATH" replay out --max-time=1s
  says 'runs past --max-time'
}

test_quiet_bug_needs_a_sanitizer() {
  cp "$TESTS/bugs/midpoint.c" program.c
  explores 1 --tests=bugs
  exits 0 "$EVERYPATH" replay out/test000001.ktest
  says unconfirmed 'needs --sanitize'
}

test_stored_bitcode_serves_when_the_source_is_gone() {
  cp "$TESTS/bugs/stale_after_realloc.c" program.c
  explores 1
  rm program.c
  exits 0 "$EVERYPATH" replay out --sanitize
  says heap-use-after-free '2 tests: 1 as predicted, 1 confirmed'
}

test_changed_test_has_no_prediction() {
  two_paths
  explores 0
  cp out/test000002.ktest out/test000001.ktest
  exits 3 "$EVERYPATH" replay out/test000001.ktest
  says 'without a prediction: natively it exits'
}

test_entry_beside_a_main() {
  program <<'END'
int main(void) { return 99; }
int other(void) { return klee_range(3, 5, "n") == 3 ? puts("three") > 0 : 4; }
END
  explores 0 --entry other
  exits 0 "$EVERYPATH" replay out
  says '2 tests: 2 as predicted'
}

test_static_entry() {
  program <<'END'
static int other(void) { return 4; }
int main(void) { return other() + 1; }
END
  explores 0 --entry other
  exits 0 "$EVERYPATH" replay out
  says '1 as predicted'
}

test_program_writes_only_into_a_scratch_folder() {
  program <<<'int main(void) { if (klee_is_replay()) return fclose(fopen("litter", "w")); }'
  explores 0
  mkdir temporary
  exits 0 env TMPDIR="$PWD/temporary" "$EVERYPATH" replay out
  [[ -z $(find . -name litter) ]]
  rmdir temporary
}

test_leak_whose_pointer_lingers_on_the_stack() {
  program <<'END'
static void lose(void) { void *volatile copies[200]; copies[0] = malloc(8); for (int i = 1; i < 200; i++) copies[i] = copies[0]; }
int main(void) { lose(); }
END
  explores 1
  exits 0 "$EVERYPATH" replay out --sanitize
  says '1 test: 1 confirmed'
}

test_buffered_output_is_predicted_beside_a_leak() {
  program <<<'#include <unistd.h>
int main(void) { malloc(1); printf("second\n"); return write(1, "first\n", 6) != 6; }'
  explores 1
  exits 0 "$EVERYPATH" replay --sanitize out/test000001.ktest
  says confirmed
}
