# shellcheck shell=bash disable=SC2016 # The backquotes are those of messages.
# shellcheck source=tests/cli/resume/helpers.bash
source "$TESTS/cli/resume/helpers.bash"

disturb() { python3 -B "$RESUME/disturb.py" "$@"; }

# Takes a limit, and the arguments of `run`. Resumes under that limit until the run is over, in a new place each time.
in_steps() {
  local status=0 step=0
  "$EVERYPATH" run --out unbroken "${@:2}" || status=$?
  stops run --out out --jobs=1 "$1" "${@:2}"
  rm -rf program.* given
  while grep -q 'everypath resume' stdout; do
    ((++step < 100))
    mv out "place $step"
    "$EVERYPATH" resume "place $step" "$1" --jobs=$((step % 2 + 1)) >stdout || (($? == 1 || $? == 3))
    mv "place $step" out
  done
  exits "$status" "$EVERYPATH" resume out
  says 'nothing is left'
  summary_has complete
  is_as_unbroken out
}

# These four make 50 kills.
test_kills_of_a_program_with_bugs() {
  disturb KILL 22 "$RESUME/mixed.c" -DROUNDS=2000
  has_sound_tests
}

test_kills_of_a_threaded_program() {
  disturb KILL 16 "$RESUME/threads.c"
}

test_kills_of_a_network() {
  disturb KILL 8 "$TESTS/../examples/networks/two_phase_commit.c" --nodes=3 --topology=star --reboot=1
}

test_kills_among_hard_queries() {
  disturb KILL 4 "$RESUME/hard.c" --max-solver-time=1h
}

test_ctrl_c_at_any_moment() {
  disturb INT 6 "$RESUME/mixed.c" -DROUNDS=2000
}

test_a_path_limit_loses_no_bug() {
  in_steps --max-paths=7 "$RESUME/mixed.c" -DROUNDS=1
}

test_a_query_that_was_put_aside_is_kept() {
  stops run "$RESUME/hard.c" --out out --jobs=1 --max-paths=2 --max-solver-time=1h
  # A waiting path gets a test, and a waiting query has no input for one.
  summary_has 'sum(paths.values()) > len(files)'
  exits 1 "$EVERYPATH" resume out
  summary_has complete "(paths['completed'], paths['failed']) == (5, 2)"
}

test_firmware_goes_on() {
  in_steps --max-paths=15 "$TESTS/../examples/firmware/settings.c" --target thumbv7m-none-eabi --power-loss=2
}

test_mounted_files_move_with_the_folder() {
  mkdir given
  printf 'aeiou' >given/vowels
  program <<'EOF'
int main(void) {
  FILE *file = fopen("given/vowels", "r");
  int letter = klee_int("letter"), place = 0;
  for (int vowel; (vowel = fgetc(file)) != EOF && vowel != letter;)
    place++;
  fclose(file);
  return place;
}
EOF
  in_steps --max-paths=2 program.c --mount given
  summary_has "paths['completed'] == 6"
}

test_a_function_goes_on() {
  program <<<'int mean(const char *text) { int sum = 0, count = 0; for (; *text; text++) if (*text > 9) sum += *text, count++; return sum / count; }'
  in_steps --max-paths=8 program.c --function mean
}

test_a_corpus_goes_on() {
  program <<<'int LLVMFuzzerTestOneInput(const char *data, size_t size) { int high = 0; while (size--) if (data[size] > 9) high++; return 0; }'
  in_steps --max-paths=5 program.c --max-len=3 --write=smt2
  [[ -e out/corpus/test000015 ]]
}

test_a_rust_program_goes_on() {
  cat >program.rs <<'EOF'
fn main() {
    let bytes: [u8; 3] = everypath_sdk::any();
    assert!(bytes.iter().position(|&byte| byte > 9) != Some(2));
}
EOF
  in_steps --max-paths=3 program.rs
}

test_only_tests_with_news_stay_so() {
  stopped_run --tests=new
  exits 1 "$EVERYPATH" resume out
  summary_has complete '0 < len(files) < 20' "most_constrained['test'] in files"
  [[ $("$EVERYPATH" show out | wc -l) == $("$EVERYPATH" show unbroken | wc -l) ]]
}

test_suppressions_stay_without_their_file() {
  cp "$RESUME/mixed.c" program.c
  cat >everypath.toml <<'EOF'
targets.out = { sources = "program.c", define = "ROUNDS=1", max-paths = 1 }
suppress = [{ kind = ["out-of-bounds", "division-by-zero", "uninitialized"], file = "program.c", reason = "known" }]
EOF
  "$EVERYPATH" check --out . || (($? == 3))
  rm everypath.toml
  exits 0 "$EVERYPATH" resume out
  says resuming
  summary_has complete 'not bugs' 'len(suppressed) == 3'
}

test_a_time_limit_counts_anew() {
  program <<<'int main(void) { if (klee_int("x") == 7) for (;;) {} return 0; }'
  stops run program.c --out out --max-time=500ms --max-solver-time=1h
  summary_has resumable "stopped_by == 'time-limit'"
  timeout -s KILL 60 "$EVERYPATH" resume out --max-time=500ms || (($? == 3))
  summary_has 'not complete' resumable "reasons == {'time-limit'}" "paths['completed'] <= 1" 'seconds > 0.9'
}

test_a_cut_before_the_stop_stays() {
  many_paths 6
  stops run program.c --out out --max-depth=3 --max-instructions=100 --jobs=1 --search=dfs
  summary_has "'depth-limit' in reasons"
  exits 3 "$EVERYPATH" resume out
  summary_has 'not complete' "reasons == {'depth-limit'}" "paths['cut'] == 16"
}

test_a_full_disk_loses_nothing() {
  many_paths 14
  stops run program.c --out out --tests=new --max-paths=100
  (ulimit -f 70 && exits 0 "$EVERYPATH" resume out --checkpoint-interval=1ms)
  says 'cannot write out/paths.log'
  summary_has 'not complete' write_error resumable
  exits 0 "$EVERYPATH" resume out
  summary_has complete "paths['completed'] == 2 ** 14"
}

test_a_damaged_checkpoint_falls_back() {
  stopped_run
  stops resume out --max-paths=40
  cp -r out both
  cp -r out log
  damage out/checkpoint both/checkpoint*
  exits 1 "$EVERYPATH" resume out
  says 'out/checkpoint is damaged; going back to the checkpoint before'
  is_as_unbroken out
  refuses 'to explore from the start again, remove the checkpoints' resume both
  rm both/checkpoint*
  exits 1 "$EVERYPATH" resume both
  is_as_unbroken both
  truncate -s 20 log/paths.log
  refuses 'log/paths.log is damaged before the end of log/checkpoint' resume log
}

test_a_missing_test_is_named() {
  stopped_run
  rm out/test000003.ktest
  exits 1 "$EVERYPATH" resume out
  says 'out lacks 1 test that the run wrote'
}

test_a_changed_program_is_refused() {
  stopped_run
  cp -r out intact
  damage out/program.bc
  refuses 'out/program.bc has changed since the run began' resume out
  rm out/program.bc
  refuses 'out/program.bc is missing' resume out
  cp intact/program.bc out
  sed -i 's/--seed=0/--seed=1/' out/run.json
  refuses 'out/run.json is not that of the run' resume out
  cp intact/run.json out
  two_paths
  exits 1 "$EVERYPATH" resume out
  says 'program.c has changed since the run began; what goes on is the program stored in out'
  is_as_unbroken out
}

test_a_second_process_is_refused() {
  program <<<'int main(void) { for (;;) {} }'
  "$EVERYPATH" run program.c --out out --max-time=120s >first 2>&1 &
  until [[ -e out/paths.log ]]; do
    kill -0 $!
    sleep 0.05
  done
  refuses 'another everypath is using out' resume out
  refuses 'another everypath is using out' split out 2
  refuses 'another everypath is using out' merge out --out merged
  refuses 'another run is writing to out' run program.c --out out
  kill -KILL $!
  wait $! || true
  stops resume out --max-instructions=1000
}

test_what_cannot_go_on_is_refused() {
  refuses 'cannot open nowhere' resume nowhere
  mkdir empty
  refuses run.json resume empty
  two_paths
  exits 0 "$EVERYPATH" verify program.c --out proof
  refuses 'only the folder of a `run`' resume proof
  program <<<'int main(void) { klee_open_merge(); int x = 0; if (klee_int("x")) x = 1; klee_close_merge(); for (;;) {} }'
  for flag in --merge --jobs=1; do
    explores 3 "$flag" --max-instructions=1000000
    never_says 'everypath resume'
    refuses 'its paths merge' resume out
  done
}

test_the_stored_checkpoints_go_on() {
  # An older LLVM cannot read their bitcode.
  (($("$CLANG" -dumpversion | cut -d. -f1) >= 19)) || return 0
  cp -r "$TESTS"/../crates/artifacts/tests/format_1/stopped-part-* .
  exits 1 "$EVERYPATH" resume stopped-part-1
  never_says warning
  exits 0 "$EVERYPATH" resume stopped-part-2
  exits 1 "$EVERYPATH" merge stopped-part-* --out out
  summary_has "paths == dict(completed=4, failed=2, cut=1, excluded=0)" "reasons == {'unsupported'}" \
    "[(bug['kind'], bug['line']) for bug in bugs] == [('division-by-zero', 19), ('out-of-bounds', 19)]" 'len(files) == 7'
}
