# shellcheck shell=bash

# Compiles program.c, and runs it as KLEE would. Takes the expected status, and flags.
klee_runs() {
  [[ program.bc -nt program.c ]] || "$CLANG" -I "$TESTS/../runtime/include" -w -g -c -emit-llvm program.c
  exits "$1" "$EVERYPATH" klee "${@:2}" program.bc
}

# The counts of completed paths, partially completed paths and tests.
closes_with() {
  printf 'KLEE: done: %s\n' "completed paths = $1" "partially completed paths = $2" "generated tests = $3" >closing
  tail -3 stderr | diff closing -
  tail -3 klee-last/info | diff closing -
  [[ $(find klee-last/ -name '*.ktest' | wc -l) == "$3" ]]
}

count_of() { find klee-last/ -name "$1" | wc -l; }

test_folder_and_closing_lines() {
  two_paths
  klee_runs 0
  closes_with 2 0 2
  grep -q '^KLEE: done: total instructions = [1-9]' stderr
  grep -q 'output directory is ".*klee-out-0"' klee-last/messages.txt
  grep -q '^define .*@main' klee-last/assembly.ll
  grep -q '^fn=main' klee-last/run.istats
  [[ -e klee-last/warnings.txt && $(test_shape klee-last/test000001.ktest) == $'program.bc\nx:4' ]]
  python3 - <<'END'
import sqlite3
database = sqlite3.connect("klee-last/run.stats")
database.row_factory = sqlite3.Row
row = database.execute("SELECT * FROM stats ORDER BY rowid DESC LIMIT 1").fetchone()
assert (row["FullBranches"], row["PartialBranches"], row["NumBranches"], row["UncoveredInstructions"]) == (1, 0, 1, 0)
assert row["Instructions"] >= row["CoveredInstructions"] > 0 and row["WallTime"] > row["SolverTime"] >= 0
END
  mkdir elsewhere && ln -s "$EVERYPATH" elsewhere/klee
  (cd elsewhere && ./klee -output-stats=false -output-istats=0 --output-source=false ../program.bc)
  [[ $(readlink klee-last) == klee-out-1 && $(count_of 'run.*stats') == 0 && ! -e klee-last/assembly.ll ]]
  exits 0 "$EVERYPATH" replay klee-last
}

test_output_flags() {
  many_paths 3
  klee_runs 0 -write-kqueries --write-smt2s --write-cov=true --write-paths --write-sym-paths
  for kind in kquery smt2 cov path sym.path; do [[ -s klee-last/test000001.$kind ]]; done
  klee_runs 0 --write-no-tests
  closes_with 8 0 0
  klee_runs 0 --only-output-states-covering-new
  (($(count_of '*.ktest') < 4))
  klee_runs 0 --output-dir mine
  [[ -e mine/test000008.ktest ]]
  klee_runs 1 --output-dir=mine
  says 'KLEE: ERROR: cannot create "mine"'
}

test_kinds_of_error() {
  program <<'END'
#include <assert.h>
void unknown(void), __ubsan_handle_add_overflow(void);
int main(void) {
  char bytes[2], *volatile pointer = bytes, *text = "text";
  volatile int zero = 0, wide = 40, largest = 2147483647;
  switch (klee_int("kind")) {
  case 0: return pointer[wide];
  case 1: free(pointer);
  case 2: return *text = 0;
  case 3: assert(zero == 1);
  case 4: abort();
  case 5: return 1 / zero;
  case 6: return 1 << wide;
  case 7: unknown();
  case 8: __asm__("hlt");
  case 9: __ubsan_handle_add_overflow();
  }
  return !malloc(1) + largest + 1 + bytes[0];
}
END
  klee_runs 0
  closes_with 1 10 11
  for kind in ptr free read_only assert abort div overshift external exec overflow; do
    [[ $(count_of "*.$kind.err") == 1 ]]
  done
  says 'KLEE: ERROR: program.c:10: ASSERTION FAIL: zero == 1' 'failed external call: unknown'
  diff - <(head -5 klee-last/*.div.err) <<<$'Error: divide by zero\nFile: program.c\nLine: 12\nStack: \n\t#000 in main() at program.c:12'
  klee_runs 0 --check-div-zero=false --check-overshift=false
  [[ $(count_of '*.div.err') == 0 && $(count_of '*.overshift.err') == 0 && $(count_of '*.early') == 1 ]]
}

test_repeated_errors() {
  program <<<'int main(void) { int n = 0; if (klee_int("a")) n++; if (klee_int("b")) n++; abort(); }'
  klee_runs 0
  closes_with 0 4 1
  klee_runs 0 --emit-all-errors
  closes_with 0 4 4
  klee_runs 1 --exit-on-error
  says 'EXITING ON ERROR'
  [[ $(count_of '*.ktest') == 1 && $(count_of '*.abort.err') == 1 ]]
}

test_limits() {
  many_paths 4
  klee_runs 0 --max-time=0 --max-depth=0 --max-instructions 0 --max-tests=0 --max-forks=-1 --max-memory=2000 --max-solver-time 0s
  closes_with 16 0 16
  klee_runs 0 --max-tests 3
  [[ $(count_of '*.ktest') == 3 ]]
  klee_runs 0 --max-depth=2
  grep -q max-depth klee-last/*.early
  klee_runs 0 --max-forks=2
  says 'completed paths = 3' 'NOTE: --max-forks'
  klee_runs 0 --max-forks=2 --dump-states-on-halt=false
  [[ $(count_of '*.early') == 0 ]]
  program <<<'int main(void) { for (volatile int spins = 0;; spins = !spins) {} }'
  for limit in max-time=1s max-instructions=1000 max-memory=1; do
    klee_runs 0 "--$limit" --watchdog
    grep -q "${limit%=*}" klee-last/test000001.early
  done
}

test_cut_without_an_input_is_told() {
  hard_branch
  klee_runs 0 --max-solver-time=200ms
  closes_with 1 1 1
  grep -q 'the solver gave up' klee-last/warnings.txt
}

test_searches_and_tuning() {
  many_paths 3
  for search in dfs bfs random-state random-path nurs:{covnew,md2u,depth,rp,icnt,cpicnt,qc}; do
    klee_runs 0 -search "$search" --output-source=false
    closes_with 8 0 8
    never_says NOTE
  done
  klee_runs 0 --search=dfs --search=bfs --rng-initial-seed=5 --use-batching-search --use-merge --optimize \
    --solver-backend stp --use-forked-solver=false --batch-instructions 100 --libc=uclibc --external-calls=none
  closes_with 8 0 8
  [[ $(grep -c NOTE stderr) == 1 ]]
  says '--use-merge --optimize --solver-backend'
  klee_runs 0 --external-calls=all
  says 'cannot be honoured'
}

test_bad_flags() {
  two_paths
  for flag in --run-in-dir=/ --search=best --max-time=soon --max-depth=-4 --libc=musl --write-cov=maybe --sym-arg=1 --env-file=absent; do
    klee_runs 1 "$flag"
    says "KLEE: ERROR: ${flag%=*}"
  done
  exits 1 "$EVERYPATH" klee
  exits 1 "$EVERYPATH" klee absent.bc
  [[ ! -e klee-last ]]
  exits 0 "$EVERYPATH" klee --help
  says --max-tests
}

test_input_flags() {
  program <<<'int secret(void); int start(void) { if (getenv("MODE")[0] == secret() && klee_int("x") > 0) abort(); return 0; }'
  echo 'int secret(void) { return 97; }' >library.c
  "$CLANG" -c -emit-llvm library.c
  printf '# a comment\n MODE=a\n' >variables
  mkdir seeds
  write_test seeds/one.ktest '["p"]' '[("x", b"\x39\x30\0\0")]'
  for seeds in --seed-dir=seeds --seed-file=seeds/one.ktest; do
    klee_runs 0 --entry-point start --link-llvm-lib library.bc --env-file variables "$seeds"
    closes_with 1 1 2
    exits 0 "$EVERYPATH" show klee-last/test000001.ktest
    says 'x = 12345'
  done
}

test_flags_after_the_bitcode() {
  program <<<'int main(int count, char **words) { if (count == 3 && words[2][0] == 45) abort(); }'
  klee_runs 0
  exits 0 "$EVERYPATH" klee --posix-runtime --libc=uclibc program.bc --help -sym-args 0 1 1 --sym-files 1 1 \
    --sym-stdin 1 --sym-stdout --max-fail 1
  closes_with 2 1 3
  never_says --posix-runtime
}
