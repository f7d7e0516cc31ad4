# shellcheck shell=bash disable=SC2016

lossy() { cp "$TESTS/page/lossy.c" program.c; }

bugs_test() { python3 -c 'import json; print("out/" + json.load(open("out/summary.json"))["bugs"][0]["test"])'; }

# Compares the chart that was last shown with standard input.
draws() {
  sed -n '/^events:/,/^$/p' stdout | sed '1d;/^$/d' >drawn
  diff -u - drawn
}

# Its paths fail with 3 faults, with 1 among many events, with 1 among few, and with 2.
ever_simpler() {
  program <<'END'
#include <everypath/model.h>
int main(void) {
  int faults = 2, events = 0;
  if (everypath_choose(2) == 0) faults = 3;
  else if (everypath_choose(2) == 0) faults = 1, events = 9;
  else if (everypath_choose(2) == 0) faults = 1, events = 4;
  for (int i = 0; i < faults; i++) everypath_fault(EVERYPATH_OUTSIDE, 0, "glitch %d of %d", i, faults);
  for (int i = 0; i < events; i++) everypath_event(0, 0, "tick");
  char table[1] = {0};
  return table[faults];
}
END
}

test_the_path_with_the_fewest_faults_becomes_the_test_of_a_bug() {
  ever_simpler
  local flags test
  for flags in '--jobs=2 --search=bfs' '--jobs=1 --search=dfs --tests=bugs'; do
    # shellcheck disable=SC2086
    explores 1 $flags
    test=$(bugs_test)
    [[ $(grep -c '^error' stdout) == 1 ]]
    says "simplest  out-of-bounds at program.c:10 with 1 fault: everypath show $test"
    summary_has 'len(bugs) == 1' 'bugs[0]["faults"] == 1' '"index 1 " in bugs[0]["message"]'
    [[ $(grep -c '^fault' "${test%ktest}events") == 1 && $(grep -c '^event ' "${test%ktest}events") == 4 ]]
  done
  says '= faults: hardware → program: glitch 0 of 3, at program.c:7' 'replay: everypath replay out/test'
  "$EVERYPATH" report out --format json >out.json
  "$EVERYPATH" report out --format sarif >out.sarif
  python3 - "${test#out/}" <<'END'
import json, sys
(bug,) = json.load(open("out.json"))["runs"][0]["bugs"]
first = {"from": -1, "to": 0, "fault": True, "text": "glitch 0 of 1", "file": "program.c", "line": 7, "left_out": 0}
assert (bug["test"], bug["events"][0], len(bug["events"])) == (sys.argv[1], first, 5), bug
(result,) = json.load(open("out.sarif"))["runs"][0]["results"]
flows = {flow["id"]: [step["importance"] for step in flow["locations"]] for flow in result["codeFlows"][0]["threadFlows"]}
assert flows == {"hardware": ["essential"], "program": ["important"] * 4}, flows
assert result["properties"]["test"] == sys.argv[1]
END
}

test_a_chart_has_arrows_and_faults_and_the_bug_last() {
  lossy
  explores 1 --jobs 1 --search dfs
  exits 0 "$EVERYPATH" show "$(bugs_test)"
  draws <<'END'
  outside   node 0    node 1
  |-------->|         |  <img src=x> "go" \u{1b}[2J  program.c:7
~ |         |~~~~~~~~>|  message 1 is lost           program.c:10
  |         |-------->|  message 2                   program.c:13
  |         |<--------|  answer 2                    program.c:14
  |         |         o  time-out                    program.c:17
! =====================  assertion                   program.c:18
END
  exits 0 "$EVERYPATH" show out
  [[ $(grep -c '^ *fault node 0 → node 1: message [12] is lost, at program.c:10$' stdout) == 4 ]]
  never_says choices
}

test_a_long_chart_of_many_nodes_keeps_its_fault() {
  cp "$TESTS/page/ring.c" program.c
  explores 1
  exits 0 "$EVERYPATH" show "$(bugs_test)"
  says 'events left out' 'node 19 → node 0: hop 1499' 'node 0: a bit flips' 'hop 1500' 'hop 2999' '0  1  2  3'
  (($(wc -l <stdout) < 450 && $(sed -n '/^events:/,/^$/p' stdout | wc -L) <= 110))
  explores 1 -DNODES=64
  exits 0 "$EVERYPATH" show "$(bugs_test)"
  says '~ node 28: a bit flips' '! assertion'
}

test_replay_repeats_the_events_in_the_engine() {
  lossy
  explores 1
  local test
  test=$(bugs_test)
  rm program.c
  exits 0 "$EVERYPATH" replay out
  says '4 tests repeated in the engine: 1 as predicted, 3 confirmed'
  replays
  says '"in_engine":true'
  exits 0 "$EVERYPATH" replay "$test"
  says 'confirmed: in the engine it shows assertion at program.c:18, after the same 5 events'
  sed -i 's/"line": 18/"line": 19/' out/summary.json
  exits 1 "$EVERYPATH" replay "$test"
  says 'DIFFERENT: it should show assertion at program.c:19'
  refuses 'exists only in the engine' replay out --sanitize
  refuses 'exists only in the engine' replay out --binary /bin/true
  refuses '`everypath replay out` repeats its tests' export out
}

test_events_that_do_not_fit_are_refused() {
  lossy
  explores 1
  local test events
  test=$(bugs_test)
  events=${test%ktest}events
  cp "$events" whole
  sed 's/$/\r/' whole >"$events"
  exits 0 "$EVERYPATH" replay "$test"
  sed 's/time-out/rest/' whole >"$events"
  refuses 'event 5, on line 7, is `event 1 1 "rest"`, but the path has `event 1 1 "time-out"`' replay "$test"
  sed '$d' whole >"$events"
  refuses 'it ends before event 5' replay "$test"
  sed '$p' whole >"$events"
  refuses 'event 6, on line 8' replay "$test"
  sed 's/^fault/flaw/' whole >"$events"
  refuses 'is damaged' replay "$test"
  rm "$events"
  refuses 'is missing' replay "$test"
}

test_a_changed_test_runs_from_its_own_bytes() {
  program <<'END'
#include <everypath/model.h>
int main(void) {
  int level = klee_int("level");
  everypath_event(EVERYPATH_OUTSIDE, 0, "level %d", level);
  return level;
}
END
  explores 0
  write_test out/test000001.ktest '["program"]' '[("level", bytes([7, 0, 0, 0]))]'
  refuses 'but the path has `event -1 0 "level 7"`' replay out
  rm out/test000001.events
  exits 3 "$EVERYPATH" replay out/test000001.ktest
  says 'without a prediction: in the engine it exits with status 7'
  write_test out/mine.ktest '["program"]' '[("level", bytes(2))]'
  exits 3 "$EVERYPATH" replay out/mine.ktest
  says 'asks for `level` of 4 bytes where the test has `level` of 2 bytes'
}

test_paths_that_wait_at_a_choice_are_shown_and_repeated() {
  lossy
  exits 1 "$EVERYPATH" run program.c --out out --jobs 1 --search dfs --max-paths 1
  summary_has 'len(files) == 3'
  exits 0 "$EVERYPATH" replay out
  says '3 tests repeated in the engine: 1 confirmed, 2 without a prediction'
  local test
  for test in out/test00000[23].ktest; do
    exits 0 "$EVERYPATH" show "$test"
    says 'ending: cut' 'events:'
  done
}

test_the_ticks_of_a_timer_are_folded() {
  program <<'END'
#include <everypath/model.h>
int main(void) {
  for (int tick = 0; tick < 1000; tick++) {
    everypath_event(0, 0, "tick %d", tick);
    if (tick == 500) everypath_event(0, EVERYPATH_OUTSIDE, "blink");
  }
}
END
  explores 0
  exits 0 "$EVERYPATH" show out/test000001.ktest
  draws <<'END'
  hardware  program
  |         o  tick 0      program.c:4
  |         o  tick 1      program.c:4
  ... 497 events left out
  |         o  tick 499    program.c:4
  |         o  tick 500    program.c:4
  |<--------|  blink       program.c:5
  |         o  tick 501    program.c:4
  |         o  tick 502    program.c:4
  ... 495 events left out
  |         o  tick 998    program.c:4
  |         o  tick 999    program.c:4
END
}
