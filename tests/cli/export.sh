# shellcheck shell=bash
# `everypath export`. The exported tests run with nothing on PATH but the system's tools.

exports() { exits 0 "$EVERYPATH" export out --out kept "$@"; }

# Builds and runs a C file's tests with the command at its top. Takes the status, the compiler, and more flags.
passes_as_c() {
  local command
  command=$(sed -n 's/^ \*   cc //p' kept/*_test.c)
  exits "$1" env PATH=/usr/bin:/bin sh -c "$2 -Wall -Werror ${*:3} $command"
}

passes_as_script() {
  gcc -w "${@:2}" program.c -o built
  exits "$1" env PATH=/usr/bin:/bin dash kept/program_test.sh built
}

test_c_tests_pass_natively_and_fail_once_the_program_is_changed() {
  program <<'END'
struct point { short x; char tag[4]; };
static int pair(int first, int second) { return first == 1 && second == -2; }
int main(void) {
  struct point point;
  unsigned long wide;
  long list[2];
  klee_make_symbolic(&point, sizeof point, "point */ ?\?/");
  klee_make_symbolic(&wide, sizeof wide, "wide");
  klee_make_symbolic(list, sizeof list, "list");
  if (pair(klee_int("first"), klee_int("second"))) return outcome;
  if (point.tag[0] == '*' && point.tag[1] == '/') fwrite("\0001\xff?\?/\"\\\n", 1, 9, stdout);
  else if (wide == -1ul) puts("largest");
  else if (list[1] == INT64_MIN) puts("smallest");
  return 0;
}
END
  explores 0 -Doutcome=7
  exports
  says 'to kept/program_test.c'
  grep -F '{"second", NUMBERS(int32_t, -2)}' kept/program_test.c
  mv out elsewhere
  passes_as_c 0 gcc -Wextra -std=c99
  says '0 failed, 0 with known bugs'
  passes_as_c 0 "$CLANG"
  sed -i 's/"largest"/"biggest"/; s/return outcome/return 8/' program.c
  passes_as_c 1 gcc
  says 'the status is 8, and should be 7' 'expected "largest\n"' 'found    "biggest\n"'
  exits 2 kept/program_test test999
}

test_the_test_of_a_bug_fails_until_it_is_mended() {
  program <<'END'
int main(void) {
  int x = klee_int("x");
  char *block = calloc(4, 1);
  if (x == 1) abort();
  if (x == 2) block[x + 2] = 1;
  if (x != 3) free(block);
  return 0;
}
END
  explores 1
  exports
  passes_as_c 1 gcc
  says ': abort at program.c:4' 'only a build with -fsanitize=address' '1 passed, 1 failed, 2 with known bugs'
  passes_as_c 1 "$CLANG" -fsanitize=address,undefined
  says 'heap-buffer-overflow' '1 passed, 3 failed, 0 with known bugs'
  sed -i 's/abort()/klee_int("more")/; s/x + 2/x/; s/if (x != 3)//' program.c
  passes_as_c 0 "$CLANG" -fsanitize=address,undefined
  says '4 passed'
}

test_a_script_carries_any_bytes() {
  cat >program.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void copy(FILE *file) { for (int byte; file && (byte = getc(file)) != EOF;) putchar(byte); }
int main(int count, char **words) {
  char head[2] = "";
  FILE *file = fopen("A", "r");
  if (file && fread(head, 1, 2, file) == 2 && !memcmp(head, "\0%", 2)) return 3;
  if (!strcmp(words[1], "\x81\n")) abort();
  for (int i = 0; i < count; i++) printf("[%s]", words[i]);
  printf("%s %s %d", getenv("TEXT"), getenv("S"), getenv("PATH") != NULL);
  copy(stdin);
  copy(fopen("data dir/link", "r"));
  return 0;
}
END
  mkdir 'data dir'
  python3 -c 'import sys; sys.stdout.buffer.write(bytes(range(256)) + b"\\c\\0101\x001\n\n")' >'data dir/-all'
  ln -s ./-all 'data dir/link'
  local bytes
  bytes=$(tr -d '\0' <'data dir/-all')
  # shellcheck disable=SC2016,SC2088
  explores 1 --sym-files 1 2 --sym-env S 1 --env "TEXT=$bytes" --stdin 'data dir/-all' --mount 'data dir' \
    -- --sym-arg 2 "$bytes" '' -- '$(touch "made")' $'line\n\n' "\\" '~/' 'done'
  exports
  shellcheck kept/program_test.sh
  passes_as_script 1
  says ': abort at program.c:9'
  never_says 'differs'
  never_says 'should be'
  sed -i 's/abort()/return 0/' program.c
  passes_as_script 0
  exits 0 bash kept/program_test.sh ./built
  exports --format c
  passes_as_c 0 gcc
  sed -i 's/copy(stdin);//' program.c
  passes_as_script 1
  says 'the output differs'
  exits 2 sh kept/program_test.sh missing
}

test_a_script_gives_the_program_its_own_path_variable() {
  printf '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { return puts(getenv("PATH")) < 0; }\n' >program.c
  explores 0 --env PATH=/nowhere
  exports
  passes_as_script 0
  says '1 passed'
}

test_a_file_that_cannot_be_written_is_so_even_for_root() {
  printf '#include <stdio.h>\nint main(void) { if (!fopen("data", "r+")) return 1; return 0; }\n' >program.c
  install -m 444 /dev/null data
  explores 0 --mount data
  exports
  grep 'expect 1' kept/program_test.sh
  passes_as_script 0
  exports --format c
  passes_as_c 0 gcc
}

test_minimize_keeps_the_coverage_that_gcov_measures_and_every_bug() {
  program <<'END'
static int kind(int byte) {
  switch (byte) {
  case 'a':
    putchar('a');
    /* fall through */
  case 'b':
    return 1;
  }
  return 0;
}
int main(void) {
  char text[4];
  int count = 0;
  klee_make_symbolic(text, sizeof text, "text");
  for (int i = 0; i < 2; i++)
    count += kind(text[i]);
  for (int i = 0; i < 1 && text[2] > 9; i++)
    count++;
  if (text[3] == 1 && count == 0)
    abort();
  return count;
}
END
  explores 1
  for flag in '' --minimize; do
    exports --force $flag
    cp stdout "export$flag"
    rm -f kept/*.gc??
    passes_as_c 1 gcc --coverage
    says ': abort at program.c:20'
    gcov -b -c -t kept/program_test-program.gcda | sed -nE 's/^ *[0-9]+\*?: *([0-9]+):.*/ran \1/p; s/^(branch .* taken) [1-9].*/\1/p' >"covered$flag"
  done
  grep -F 'exported 36 tests' export
  grep -F 'exported 3 tests' export--minimize
  grep -F 'from 36: no fewer' export--minimize
  [[ $(grep -c branch covered) -ge 11 ]]
  diff covered covered--minimize
}

test_an_entry_function_with_failing_allocations_and_a_clock() {
  cat >program.c <<'END'
#include <stdlib.h>
#include <time.h>
int main(void) { return 99; }
int tests(void) {
  char *first = malloc(1), *second = calloc(1, 1);
  int result = !first + 2 * !second + (time(NULL) == 1700000000 ? 4 : 0);
  if (klee_range(0, 2, "n")) result += 8;
  free(first);
  free(second);
  return result;
}
END
  explores 0 --entry tests --alloc-may-fail
  refuses 'use --format c' export out --format shell
  exports
  passes_as_c 0 gcc
  says '8 passed'
  passes_as_c 0 "$CLANG"
}

test_a_fuzzers_harness_gives_a_corpus_or_c() {
  program <<'END'
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 2 && data[0] == 'o' && data[1] == 'k') puts("seen");
  if (size == 1 && data[0] == '!') abort();
  return 0;
}
END
  explores 1 --max-len 2
  exports
  [[ $(cat kept/crashes/*) == '!' ]]
  "$CLANG" -fsanitize=fuzzer -I "$TESTS/../runtime/include" program.c -o fuzzer
  exits 0 ./fuzzer -runs=0 kept/corpus
  says seen
  touch kept/corpus/mine kept/corpus/test000099
  refuses 'pass --force' export out --out kept
  exports --force
  [[ -e kept/corpus/mine && ! -e kept/corpus/test000099 ]]
  exports --format c
  passes_as_c 1 gcc
  says '5 passed, 1 failed'
}

test_cut_paths_are_counted_and_a_users_file_is_kept() {
  program <<<'int unknown(void); int main(void) { if (klee_int("x") == 7) return unknown(); return 0; }'
  explores 0
  exports
  says 'exported 1 test' '1 test whose path was cut'
  exports
  echo '/* mine */' >>kept/program_test.c
  refuses 'kept/program_test.c is there already' export out --out kept
  grep -F mine kept/program_test.c
  echo >>program.c
  exports --force
  says 'program.c has changed'
  refuses 'is a file' export out --out program.c
  refuses 'results of a run' export out --out out
}

test_the_build_command_survives_odd_paths() {
  mkdir -p "it's */a ??"
  two_paths
  mv program.c "it's */a ??/-x y.c"
  # shellcheck disable=SC2016
  exits 0 "$EVERYPATH" run "it's */a ??/-x y.c" --out out '-DTEXT="/* $HOME */"'
  exports
  passes_as_c 0 gcc
  says '2 passed'
}

test_what_cannot_be_exported_is_refused() {
  program <<<'int f(void) { return 1; } int main(void) { if (klee_int("x") == klee_int("y")) return f(); return 0; }'
  refuses 'not the folder of a run' export .
  explores 0 --havoc f
  refuses 'the run replaced f' export out
  explores 0 --tests none
  refuses 'no test to export' export out
  explores 0 --mount "$PWD/program.c"
  refuses 'mount a path below' export out
  explores 0
  refuses 'has 2 inputs' export out --format corpus
  refuses 'inputs or assumptions of its own' export out --format shell
  [[ ! -e everypath-tests ]]
}

test_the_tests_of_a_function_expect_its_result_and_move_with_the_sources() {
  mkdir first
  cat >first/code.c <<'END'
#include <stddef.h>
#include <stdlib.h>
static int small(int x) { if (x == 1) exit(3); if (x == 2) return -1000; return 0; }
size_t wide(const char *text) { if (text[0] == 'a') return 5000000000; return 0; }
double real(int x) { if (x == 1) return 0.1; return x == 2 ? -1.0 / 0.0 : 0; }
const char *pointer(int x) { if (x == 1) return NULL; return "text"; }
int main(void) { return small(0); }
END
  local function change message
  while IFS='|' read -r function change message; do
    cp -r first second
    (cd second && exits 0 "$EVERYPATH" run code.c --function "$function" --max-elements 1 --out out && exports)
    rm -r second/out
    mv second "$function"
    (
      cd "$function" || exit
      passes_as_c 0 gcc
      sed -i "$change" code.c
      passes_as_c 1 "$CLANG"
      says "$message" ' 1 failed'
    )
  done <<'END'
small|s/-1000/-744/|returns -744, and should return -1000
wide|s/5000000000/705032704/|returns 705032704, and should return 5000000000
real|s/0\.1/0.125/|returns 0.125, and should return 0.1
pointer|s/return NULL/return ""/|returns not NULL, and should return NULL
END
  [[ $(grep -c '\.returns =' small/kept/small_test.c) == 2 ]]
}
