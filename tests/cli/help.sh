# shellcheck shell=bash

# Prints what a command writes to a terminal.
on_terminal() {
  TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@"
}

# The command uses colour on a terminal, unless NO_COLOR is set and not empty.
obeys_no_color() {
  local colour=$'\033''\[[0-9;]*m'
  NO_COLOR='' on_terminal "$@" >with
  NO_COLOR=1 on_terminal "$@" >without
  grep -q "$colour" with
  [[ -s without ]]
  if grep "$colour" without; then return 1; fi
}

test_no_color_holds_for_help_errors_reports_and_the_compiler() {
  program <<<'int main(void) { return 100 / klee_int("x"); }'
  echo 'int main(void) { return oops; }' >broken.c
  obeys_no_color "$EVERYPATH" --help
  obeys_no_color "$EVERYPATH" study train --help
  obeys_no_color "$EVERYPATH" run --no-such-flag
  obeys_no_color "$EVERYPATH" run program.c
  obeys_no_color "$EVERYPATH" verify program.c
  obeys_no_color "$EVERYPATH" cc -c broken.c
}

test_the_examples_of_verbs_with_their_own_parsers_run() {
  echo 'int parse(void) { return 0; }' >parser.c
  echo 'int main(int count, char **words) { if (words[1][0] == 7) return 1; return 0; }' >tool.c
  "$CLANG" -g -c -emit-llvm tool.c
  local verb words
  for verb in cc klee; do
    exits 0 "$EVERYPATH" $verb --help
    read -ra words < <(grep "^  everypath $verb " stdout)
    exits 0 "$EVERYPATH" "${words[@]:1}"
  done
  [[ -s parser.o && -s klee-last/test000002.ktest ]]
}

test_bash_completes_verbs_flags_and_values() {
  "$EVERYPATH" completions bash >script
  completes() {
    bash -c 'source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
      _everypath "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' - everypath "$@"
  }
  [[ $(completes repl) == replay ]]
  [[ $(completes study tr) == train ]]
  [[ $(completes run --max-ti) == --max-time ]]
  [[ $(completes run --search b) == bfs ]]
  refuses "possible values: bash" completions csh
}

test_each_verb_has_a_manual_page_with_an_example() {
  exits 0 "$EVERYPATH" man "the pages"
  local verb
  for verb in $("$EVERYPATH" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' | grep -vx help) study-train; do
    grep -q '^\.SH EXAMPLES' "the pages/everypath-$verb.1"
  done
  grep -qF 'everypath\-run(1)' "the pages/everypath.1"
  grep -qF '\-\-max\-time' "the pages/everypath-run.1"
  refuses "cannot make stdout/pages" man stdout/pages
}

test_the_sdk_builds_a_harness_that_runs_a_test() {
  two_paths
  explores 0
  exits 0 "$EVERYPATH" sdk "my sdk"
  diff -r "my sdk/include" "$TESTS/../runtime/include"
  "$CLANG" -Wall -Werror -I "my sdk/include" program.c "my sdk/replay.c" -o native
  [[ $(for test in out/*.ktest; do KTEST_FILE=$test ./native && echo 0 || echo $?; done | sort | xargs) == "0 1" ]]

  exits 0 "$EVERYPATH" sdk "my sdk"
  echo mine >"my sdk/replay.c"
  refuses "my sdk/replay.c is there already" sdk "my sdk"
  [[ $(<"my sdk/replay.c") == mine ]]
}
