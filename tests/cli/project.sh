# shellcheck shell=bash
# The project file, suppressions and --require.

checks() { exits "$1" "$EVERYPATH" check "${@:2}"; }

# The last table has a row that matches.
has_row() { tr -s ' ' <stdout | grep -E "^$1"; }

# Takes the message, and the lines of a target after its sources, which are on line 2.
refuses_target() {
  printf '%s\n' '[targets.one]' 'sources = "program.c"' "${@:2}" >everypath.toml
  refuses "$1" check
}

test_the_stored_project_runs_from_a_folder_below_with_a_bom_and_crlf() {
  cp -r "$TESTS/cli/project/format_1" 'my project'
  cd 'my project/src' || return
  sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' ../everypath.toml
  checks 0
  has_row 'digits passed complete 0 1 '
  has_row 'tool passed complete 0 0 '
  has_row 'proof passed proved '
  has_row 'same passed proved '
  never_says warning
  never_says 'error['
  cd ../.. || return
  checks 0 tool --project 'my project/everypath.toml' --out results
  never_says digits\ passed
  mv results/tool out
  summary_has complete 'paths["completed"] > 1'
}

test_the_worst_status_wins_and_every_target_runs() {
  program <<<'int main(void) { if (klee_int("x") == 7) FAULT; return 0; }'
  cat >everypath.toml <<'END'
[defaults]
sources = ["program.c"]
require = "complete"
[targets.bug]
define = "FAULT=abort()"
[targets.broken]
define = "FAULT=)"
[targets.short]
define = { FAULT = "return 1" }
max-paths = 1
[targets.lax]
define = ["FAULT=return 1"]
max-paths = 1
require = []
END
  checks 2
  has_row 'bug FAILED complete 1 '
  has_row 'broken ERROR - '
  has_row 'short UNDECIDED incomplete '
  has_row 'lax passed incomplete '
  says 'everypath.toml:6'
  checks 1 short bug
  checks 3 lax short
  checks 0 lax
  refuses "did you mean \`short\`" check shrot
}

test_suppressions_go_by_kind_and_place() {
  mkdir -p vendor/deep
  cat >vendor/deep/lib.c <<'END'
int divide(int x) { return 10 / x; }
int shift(int x) { return 1u << x; }
END
  program <<<'int divide(int), shift(int); int main(void) { int x = klee_int("x"); return divide(x) + shift(x); }'
  suppress() {
    printf '%s\n' '[targets.out]' 'sources = ["program.c", "vendor/**/*.c"]' '[[suppress]]' 'reason = "theirs"' "$@" >everypath.toml
  }
  suppress 'kind = ["division-by-zero", "bad-shift"]' 'file = "./vendor/"'
  checks 0 --out .
  never_says 'error['
  says 'what would follow it is not explored'
  summary_has 'not bugs' 'len(suppressed) == 2' 'suppressed[0]["reason"] == "theirs"' 'len(assumes) == 2'
  exits 0 "$EVERYPATH" export out
  [[ $(grep -c 'is_known = 1' everypath-tests/program_test.c) == 2 ]]

  for place in 'line = 2' 'function = "shift"'; do
    suppress 'kind = ["division-by-zero", "bad-shift"]' 'file = "vendor/*/l?b.c"' "$place"
    checks 1 --out .
    says 'error[division-by-zero]'
    summary_has 'len(bugs) == 1' '[bug["kind"] for bug in suppressed] == ["bad-shift"]'
  done
  for place in 'kind = "leak";file = "**"' 'kind = "bad-shift";file = "*.c"'; do
    suppress "${place%;*}" "${place#*;}"
    checks 1
    has_row 'out FAILED complete 2 0 '
    says 'everypath.toml:3: this suppression matched no bug'
  done
}

test_a_suppressed_leak_ends_no_path_and_a_suppressed_crash_may_leave_nothing_checked() {
  program <<<'void lose(void) { klee_assume(malloc(1) != 0); } int main(void) { lose(); END; }'
  cat >everypath.toml <<'END'
defaults.sources = "program.c"
targets.out.define = "END=return 0"
targets.crash.define = "END=abort()"
suppress = [
  { kind = "leak", file = "program.c", function = "lose", reason = "freed by exit" },
  { kind = "abort", file = "program.c", reason = "known" },
]
END
  checks 0 out --out .
  never_says 'matched no bug'
  summary_has 'paths["completed"] == 1' 'paths["failed"] == 0' 'not assumes'
  checks 3 crash
}

test_a_fault_in_the_project_file_names_its_key_and_line() {
  two_paths
  refuses 'there is no everypath.toml' check
  refuses_target "everypath.toml:3: unknown key \`max_tmie\`; did you mean \`max-time\`?" 'max_tmie = 5'
  refuses_target "everypath.toml:4: \`max-time\`: invalid value 'soon'" 'jobs = 1' 'max-time = "soon"'
  refuses_target "everypath.toml:3: \`optimize\`: invalid value '9'" 'optimize = 9'
  refuses_target "everypath.toml:3: \`require\`: invalid value 'coverage=101'" 'require = ["coverage=101"]'
  refuses_target "everypath.toml:3: \`merge\`: expected true or false" 'merge = "yes"'
  refuses_target "everypath.toml:3: \`sym-args\`: expected a list [MIN, MAX, N]" 'sym-args = [1, 2]'
  refuses_target "everypath.toml:3: \`--sym-arg N\`" 'sym-arg = "many"'
  refuses_target "everypath.toml:3: \`unwind\`: this is a flag of \`verify\`" 'unwind = 3'
  refuses_target "everypath.toml:4: \`require\`: this is a flag of \`run\`" 'verb = "verify"' 'require = "complete"'
  refuses_target "everypath.toml:3: \`verb\`" 'verb = "study"'
  refuses_target 'everypath.toml:3: ' 'max-time = 5 s'
  refuses_target 'everypath.toml:3: ' "args = $(printf '[%.0s' {1..20000})"
  refuses_target "everypath.toml:4: \`sources\`: no file matches \`gone.c\`" '[targets.two]' 'sources = ["gone.c"]'
  refuses_target "everypath.toml:3: \`../up\`: a target names a folder" '[targets."../up"]'
  refuses_target "everypath.toml:3: unknown key \`target\`; did you mean \`targets\`?" '[target.two]'
  refuses_target "everypath.toml:3: \`suppress\`: a suppression needs a \`reason\`" '[[suppress]]' 'kind = "leak"' 'file = "*"' 'reason = " "'
  refuses_target "everypath.toml:4: \`kind\`: no kind of bug is named \`leek\`; did you mean \`leak\`?" '[[suppress]]' 'kind = "leek"'
  printf 'format = 2\n[nodes]\n' >everypath.toml
  refuses "everypath.toml:1: \`format\`: this everypath reads format 1" check
  [[ ! -e everypath-results ]]
}

test_run_without_a_file_points_to_check_in_a_project() {
  exits 2 "$EVERYPATH" run
  never_says 'everypath check'
  touch everypath.toml
  exits 2 "$EVERYPATH" run
  says 'everypath check'
  refuses 'has no target' check
}

test_requirements_say_which_is_not_met() {
  program <<<'int unknown(void); int main(void) { int x = klee_int("x"); if (x == 7) ACT; if (x != x) return x * x + 1; return 0; }'
  explores 0 -DACT='return 1' --require complete,supported --require coverage=50
  explores 3 -DACT='return 1' --require complete,coverage=100%
  says 'unmet: --require coverage=100'
  never_says 'require complete'
  explores 3 -DACT='return 1' --max-paths 1 --require complete,supported
  says 'unmet: --require complete'
  never_says 'require supported'
  explores 3 -DACT='unknown()' --require supported
  says "unmet: --require supported: 1 path cut, as at program.c:1: unknown function \`unknown\`"
  explores 1 -DACT='abort()' --require coverage=100
  says 'unmet: --require coverage=100'
  refuses 'expected complete, supported or coverage=N' run program.c --require everything
  refuses "'--require'" verify program.c --require complete
}

test_a_target_may_be_a_function() {
  echo 'int share(int count) { return 100 / count; }' >share.c
  cat >everypath.toml <<'END'
defaults = { sources = "share.c", require = "complete" }
targets.one = { function = "share" }
targets.every = { function = "all" }
suppress = [{ kind = "division-by-zero", file = "share.c", function = "share", reason = "known" }]
END
  checks 0
  has_row 'one passed complete 0 1 '
  has_row 'every passed complete 0 1 '
}

test_a_report_covers_the_targets_that_gave_nothing() {
  two_paths
  cp program.c other.c
  printf 'targets.one.sources = "program.c"\ntargets.other.sources = "other.c"\n' >everypath.toml
  local is_complete='import json; exit(not json.load(open("stdout"))["complete"])' broken
  for broken in 'syntax error' 'int main(void) { klee_assume(0); }'; do
    cp program.c other.c
    checks 0
    exits 0 "$EVERYPATH" report everypath-results --format json
    python3 -c "$is_complete"
    echo "$broken" >other.c
    "$EVERYPATH" check || true
    exits 0 "$EVERYPATH" report everypath-results --format json
    if python3 -c "$is_complete"; then return 1; fi
  done
  echo mine >everypath-results/report.html
  refuses 'did not write it' report everypath-results
}

test_a_skipped_function_meets_no_requirement() {
  printf 'int above(int a) { return a > 1; }\nint apply(int (*step)(int)) { return step(1); }\n' >both.c
  exits 3 "$EVERYPATH" run both.c --function all --require supported
  says 'was skipped'
}
