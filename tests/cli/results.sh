# shellcheck shell=bash

test_default_folders_are_numbered_and_linked() {
  two_paths
  exits 0 "$EVERYPATH" run program.c
  exits 0 "$EVERYPATH" run program.c
  [[ -e everypath-out-0/summary.json && $(readlink everypath-last) == everypath-out-1 ]]
  exits 0 "$EVERYPATH" show
  says 'x == 7'
}

test_earlier_run_is_replaced() {
  many_paths 3
  explores 0 --write=cov
  two_paths
  explores 0
  summary_has 'len(files) == 2'
  [[ ! -e out/test000001.cov ]]
}

test_folder_with_other_files_is_never_overwritten() {
  two_paths
  explores 0
  echo mine >out/notes.txt
  cp -r out before
  refuses notes.txt run program.c --out out
  diff -r before out
  mkdir klee
  echo theirs >klee/test000001.ktest
  refuses 'did not write' run program.c --out klee
  [[ $(cat klee/*) == theirs ]]
  refuses 'is a file' run program.c --out program.c
}

test_which_paths_get_tests() {
  many_paths 6
  explores 0 --tests=none
  summary_has 'not files' complete
  explores 0 --tests=bugs
  summary_has 'not files'
  explores 0 --tests=new
  summary_has '0 < len(files) < 6' "most_constrained['test'] in files" "not tests['capped']"
  [[ $("$EVERYPATH" show out | wc -l) == 64 ]]
}

test_most_constrained_path_gets_a_test_without_new_coverage() {
  program <<'END'
int main(void) {
  int n = klee_range(0, 9, "n"), steps = 0;
  while (steps < n)
    steps++;
  return steps;
}
END
  explores 0 --tests=new --search=bfs --jobs=1
  summary_has "most_constrained['constraints'] == 8" "most_constrained['test'] == files[-1]" 'len(files) < 5'
  [[ $("$EVERYPATH" show out | wc -l) == 9 ]]
  exits 0 "$EVERYPATH" replay out
}

test_cap_on_tests() {
  many_paths 14
  explores 0
  says 'after 10,000'
  summary_has complete "tests['capped']" '10000 <= len(files) < 10010' "paths['completed'] == 16384"
}

test_bug_is_listed_once() {
  program <<'END'
int main(void) {
  int zero = 0;
  if (klee_int("x") > 0)
    puts("positive");
  return 1 / zero;
}
END
  explores 1 --tests=bugs
  summary_has 'len(bugs) == len(files) == 1' "paths['failed'] == 2"
  [[ $(grep -c '^error' stdout) == 1 ]]
}

test_checks_are_picked() {
  cp "$TESTS/bugs/early_return_leak.c" program.c
  explores 0 --checks=-leak
  explores 0 --checks klee
  explores 1 --checks leak
  summary_has "checks == ['leak']"
}

test_files_for_klees_tools() {
  program <<'END'
int main(void) {
  for (int i = 0; i < 2; i++) {}
  if (klee_int("x") == 7)
    return 1;
  return 0;
}
END
  explores 0 --write=kquery,cov --write path,istats --jobs=1
  local taken
  taken=$(grep -lx 1 out/*.sym.path)
  taken=${taken%.sym.path}
  [[ $(xargs <"$taken.path") == '1 1 0 1' ]]
  grep -qx program.c:4 "$taken.cov"
  diff -u - "$taken.kquery" <<'END'
array x[4] : w32 -> w8 = symbolic
(query [(Eq (ReadLSB w32 0 x) (w32 7))]
       false)
END
  grep -qx fn=main out/run.istats
  grep -qE '^[0-9]+ 2 1 3 0$' out/run.istats
}

test_several_files_macros_headers_and_arguments() {
  mkdir headers
  echo 'int twice(int);' >headers/twice.h
  echo 'int twice(int n) { return FACTOR * n; }' >twice.c
  program <<'END'
#include "twice.h"
int main(int count, char **arguments) {
  printf("%s %s %d\n", arguments[0], arguments[2], twice(count));
}
END
  explores 0 twice.c -Iheaders -DFACTOR=2 -- one --two
  [[ $("$EVERYPATH" show out/test000001.ktest --stdout) == 'program --two 6' ]]
  cd headers || return
  exits 0 "$EVERYPATH" replay ../out
  says '1 as predicted'
}

test_closed_pipe_is_harmless() {
  many_paths 12
  "$EVERYPATH" run program.c --out out | true
  summary_has complete
  "$EVERYPATH" show out | head -1
}

test_status_line_is_for_terminals_only() {
  many_paths 60
  explores 0 --max-time=2s --tests=none
  never_says $'\033'
  exits 0 env TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
    "$EVERYPATH" run program.c --out out --max-time=2s --tests=none
  says $'\r\033[K' waiting
}

test_report_quotes_latin_1_with_crlf() {
  printf '/* caf\xe9 */\r\nint main(void) {\r\n  /* \xe9\xe9 */ return 1 / klee_int("x");\r\n}\r\n' >program.c
  explores 1
  says '3 |   /* éé */ return 1 / klee_int("x");' '  |                     ^'
}

test_report_quotes_a_file_with_a_byte_order_mark() {
  printf '\xef\xbb\xbfint main(void) { return 1 / klee_int("x"); }\n' >program.c
  explores 1
  says '1 | int main(void) { return 1 / klee' '  |                           ^'
}

test_report_without_the_source() {
  "$CLANG" -g -c -emit-llvm -x c - -o program.bc <<<'int main(void) { int zero = 0; return 1 / zero; }'
  exits 1 "$EVERYPATH" run program.bc
  says 'error[division-by-zero]' '<stdin>:1'
}

test_names_cannot_drive_the_terminal() {
  program <<<'int main(void) { puts("\033[2J"); return 1 / klee_int("\033[2Jx"); }'
  explores 1 --tests=bugs
  never_says $'\033'
  exits 0 "$EVERYPATH" show out/test000001.ktest
  says '\u{1b}[2Jx = 0'
  never_says $'\033'
}

test_profile() {
  many_paths 5
  explores 0
  summary_has 'not profile'
  explores 0 --profile
  says 'most forks' 'most solver time' program.c:6
  summary_has "[(cost['line'], cost['forks']) for cost in profile if cost['forks']] == [(6, 31)]"
}

test_one_job_and_one_seed_write_the_same_tests() {
  local name search out
  for name in calculator hash_table; do
    for search in mixed random-path; do
      for out in first second; do
        exits 0 "$EVERYPATH" run "$TESTS/paths/$name.c" --jobs 1 --seed 7 --search $search --out $out
      done
      [[ -e first/test000300.ktest ]]
      diff -r --exclude summary.json --exclude activity.json first second
      rm -r first second
    done
  done
}
