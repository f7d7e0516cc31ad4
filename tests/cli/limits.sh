# shellcheck shell=bash
# Runs that never end alone. `timeout` turns a limit that does not hold into a failure.

test_hard_query_cuts_only_the_undecided_side() {
  hard_branch
  exits 0 timeout -s KILL 60 "$EVERYPATH" run program.c --out out --max-solver-time=300ms
  says 'program.c:6: the solver gave up'
  summary_has 'not complete' "paths['completed'] == len(files) == 1" "reasons == {'solver-timeout'}"
}

test_time_limit_holds_in_a_hard_query() {
  hard_branch
  timeout -s KILL 60 "$EVERYPATH" run program.c --out out --max-solver-time=1h --max-time=3s || (($? == 3))
  summary_has 'not complete' "stopped_by == 'time-limit'" files
}

test_time_limit_holds_in_an_endless_loop() {
  program <<<'int main(void) { for (;;) {} }'
  exits 3 timeout -s KILL 60 "$EVERYPATH" run program.c --out out --max-time=1s --write=smt2
  says undecided
  summary_has 'not complete' "reasons == {'time-limit'}" "paths['completed'] == 0"
}

stop_with_signal() {
  many_paths 60
  "$EVERYPATH" run program.c --out out --max-time=60s >stdout 2>stderr &
  until [[ -e out/test000100.ktest ]]; do
    kill -0 $!
    sleep 0.05
  done
  kill "-$1" $!
}

test_ctrl_c_keeps_the_tests() {
  stop_with_signal INT
  wait $!
  summary_has 'not complete' "stopped_by == 'interrupted'" 'len(files) >= 100'
  exits 0 "$EVERYPATH" replay out/test000100.ktest
}

test_sigterm_keeps_the_tests() {
  stop_with_signal TERM
  wait $!
  summary_has 'not complete' "stopped_by == 'interrupted'"
}

test_killed_run_never_reads_as_complete() {
  stop_with_signal KILL
  wait $! || true
  python3 -c 'import json; s = json.load(open("out/summary.json")); assert not (s["finished"] or s["complete"])'
}

test_memory_cap() {
  program <<'END'
#include <string.h>
int main(void) {
  if (klee_int("x") != 7)
    return 0;
  for (int round = 1;; round++) {
    volatile char *block = malloc(1 << 20);
    for (int i = 0; i < 1 << 20; i += 64)
      block[i] = round;
  }
}
END
  exits 0 timeout -s KILL 120 "$EVERYPATH" run program.c --out out --max-memory=300M --checks=-leak
  summary_has 'not complete' "reasons == {'memory-limit'}" "paths['completed'] == 1"
}

# A limit on the size of files makes the log's write fail, as a full disk does.
test_full_disk_ends_in_a_true_summary() {
  many_paths 60
  explores 0 --max-paths=1
  (
    ulimit -f "$(($(cat out/*.bc | wc -c) / 1024 + 100))"
    exits 0 timeout -s KILL 120 "$EVERYPATH" run program.c --out out --tests=new
  )
  says 'cannot write out/paths.log' incomplete
  summary_has 'not complete' write_error files
  exits 0 "$EVERYPATH" replay out
}

test_test_that_cannot_be_written_is_not_named() {
  program <<'END'
static char input[1 << 20];
int main(void) {
  klee_make_symbolic(input, sizeof input, "input");
  abort();
}
END
  explores 1 --tests=none
  (ulimit -f 512 && explores 1)
  never_says replay
  summary_has 'not complete' 'not files' "bugs[0]['test'] is None" "most_constrained['test'] is None"
}

test_depth_limit() {
  many_paths 6
  explores 3 --max-depth=3
  summary_has 'not complete' "reasons == {'depth-limit'}"
  explores 0 --max-depth=6
  summary_has complete
}

test_path_limit() {
  many_paths 20
  explores 0 --max-paths=5 --jobs=1
  summary_has 'not complete' "paths['completed'] == 5" "stopped_by == 'path-limit'"
}

test_stack_limit() {
  program <<'END'
static int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
int main(void) { return depth(10000) != 10000; }
END
  explores 0
  explores 1 --max-stack=64K
}

test_run_that_checks_nothing_is_undecided() {
  program <<<'int main(void) { klee_silent_exit(0); }'
  explores 3
  summary_has "paths['excluded'] == 1" 'not files'
}

test_max_instructions() {
  program <<<'int main(void) { for (volatile int spins = 0;; spins = !spins) {} }'
  explores 3 --max-instructions 100000
  summary_has "stopped_by == 'instruction-limit'" 'not complete'
}

test_solver_gets_a_fifth_of_the_time() {
  hard_branch
  explores 0 --max-time 8s
  summary_has "reasons == {'solver-timeout'}"
}

test_waiting_paths_shrink_under_a_memory_cap() {
  program <<'END'
static char state[1 << 20];
int main(void) {
  char bytes[10];
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  for (int i = 0; i < 10; i++) {
    if (bytes[i] > 9)
      state[0]++;
    for (int at = 1; at < sizeof state; at += 1024)
      state[at]++;
  }
  return state[0];
}
END
  explores 0 --search=bfs --jobs=1 --max-memory=300M --tests=none
  summary_has complete "paths['completed'] == 1024" 'rebuilt_paths > 0'
}
