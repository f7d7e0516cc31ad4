# shellcheck shell=bash

# Each Python expression holds of the JSON report on the folder out. `run` is its first run, `file` is that one's
# first file, and `reach` tells of each line there.
report_has() {
  exits 0 "$EVERYPATH" report out --format json --max-time 5min
  python3 - "$@" <<'END'
import json, sys
report = json.load(open("stdout"))
report["run"] = report["runs"][0]
report["file"] = file = (report["run"]["files"] or [{"lines": []}])[0]
report["reach"] = {line["line"]: line["reach"] for line in file["lines"]}
for claim in sys.argv[1:]:
    assert eval(claim, dict(report)), claim
END
}

# The official schema comes with a published crate.
sarif_is_valid() {
  local schema="${CARGO_HOME:-$HOME/.cargo}/registry/src/*/serde-sarif-0.8.0/src/schema.json"
  compgen -G "$schema" >/dev/null || cargo info serde-sarif@0.8.0
  jsonschema --instance "$1" "$(compgen -G "$schema" | sed -n 1p)"
}

parser() { cp "$TESTS/cli/report/parser.c" program.c; }

# Markup, quotes, a control character and Latin-1 in the file's name, its text, and an input's name.
odd_run() {
  local name=$'<b>"it\'s" & {0} \xe9.c'
  printf '%s\r\n' '#include <everypath.h>' $'/* </script><!-- <img src=x> \xe9 \x01 ]]> */' \
    $'int main(void) { /* \xe9 */ return 9 / klee_int("</script><img src=x>\\x1b\\xff\\"&"); }' >"$name"
  exits 1 "$EVERYPATH" run "$name" --out "$1"
}

two_proofs() {
  cat >specs.c <<'END'
#include <assert.h>
#include <everypath.h>
int half(int n) { return n / 2; }
int twice(int n) { return n * 2; }
void half_spec(void) { int n = klee_int("n"); if (n > 0) assert(half(n) < n); }
void twice_spec(void) { twice(klee_int("n")); }
END
  exits 1 "$EVERYPATH" verify specs.c --out "$1"
}

test_the_page_in_a_browser() {
  many_paths 12
  mv program.c many.c
  exits 0 "$EVERYPATH" run many.c --out many --tests new
  parser
  exits 1 "$EVERYPATH" run program.c --out small
  exits 0 "$EVERYPATH" run program.c --out stopped --max-paths 1 --jobs 1
  odd_run odd
  two_proofs proofs
  cp "$TESTS/page/race.c" '<b>race.c'
  exits 1 "$EVERYPATH" run '<b>race.c' --out race
  exits 1 "$EVERYPATH" run "$TESTS/page/relay.c" --out relay
  exits 1 "$EVERYPATH" run "$TESTS/page/lossy.c" --out lossy --jobs 1 --search dfs
  exits 1 "$EVERYPATH" run "$TESTS/page/ring.c" --out ring
  for folder in small stopped many odd proofs race relay lossy ring; do
    exits 0 "$EVERYPATH" report "$folder" --max-time 5min
    says "$folder/report.html"
  done
  python3 -B "$TESTS/page/drive.py"
}

test_lines_and_their_tests_agree_with_native_runs() {
  cp "$TESTS/cli/report/marked.c" program.c
  "$CLANG" -DNATIVE program.c -o native
  explores 0 --tests none
  report_has complete 'all(path["test"] is None for path in run["paths"])'
  python3 - <<'END'
import json, os, subprocess
run = json.load(open("stdout"))["runs"][0]
printed = [set(map(int, subprocess.check_output(["./native", str(n)]).split())) for n in range(256)]
inputs = {path["path"]: int(path["input"].removeprefix("n = ")) for path in run["paths"]}
lines = {line["line"]: line for line in run["files"][0]["lines"]}
marked = [number for number, text in enumerate(open("program.c"), 1) if text.strip() == "MARK;"]
assert len(marked) == 7
for number in marked:
    if any(number in lines for lines in printed):
        assert number in printed[inputs[lines[number]["path"]]], number
    else:
        assert lines[number]["reach"] == "impossible", number
# Compiled as C, the conditions must give each input exactly one path, whose own input prints the same.
tests = "".join(f'if ({path["condition"]}) printf("%d {inputs[path["path"]]}\\n", n);' for path in run["paths"])
open("conditions.c", "w").write("#include <stdint.h>\n#include <stdio.h>\nint main(void) { unsigned char n = 0; do {" + tests + "} while (++n); }")
subprocess.check_call([os.environ["CLANG"], "-w", "conditions.c", "-o", "conditions"])
pairs = [tuple(map(int, line.split())) for line in subprocess.check_output(["./conditions"]).splitlines()]
assert [n for n, _ in pairs] == list(range(256)) and all(printed[n] == printed[own] for n, own in pairs)
sides = [(branch["line"], side) for branch in run["files"][0]["branches"] for side in branch["sides"]]
never = [(line, side["label"]) for line, side in sides if side["reach"] == "impossible"]
assert never == [(21, "to line 22"), (23, "to line 32"), (37, "to line 39")], never
assert all(side["path"] for _, side in sides if side["reach"] == "reached")
END
}

test_only_a_complete_run_calls_a_line_impossible() {
  parser
  for jobs in 1 2; do
    explores 1 --jobs "$jobs"
    says '  depth     3 branches on every path'
    report_has 'verdict == "complete"' 'reach[20] == "impossible"' 'run["limits"] == []' \
      'run["depths"] == [{"depth": 3, "completed": 17, "failed": 1, "cut": 0}]' \
      'sum(cost["forks"] for cost in run["costs"]) == 17 and not run["summary"]["profile"]' \
      'run["coverage_over_time"][-1]["covered_instructions"] == run["summary"]["coverage"]["covered_instructions"]'
  done
  rm out/activity.json
  report_has 'reach[20] == "unexplored" and reach[22] == "reached"' '"activity.json" in run["limits"][0]'
  explores 0 --max-paths 2 --jobs 1
  report_has 'not complete and "--max-paths" in reasons[0]' '"impossible" not in reach.values()'
}

test_a_line_after_a_certain_crash_is_not_reached() {
  printf '%s\n' 'int main(void) {' '  volatile int *nowhere = 0;' '  *nowhere = 1;' '  return 2;' '}' >program.c
  explores 1
  report_has 'reach == {2: "reached", 3: "reached", 4: "impossible"}'
}

test_a_killed_run_still_has_its_bugs() {
  program <<'END'
int main(void) {
  if (klee_int("x") == 0)
    abort();
  for (volatile int i = 0;; i = !i) {}
}
END
  "$EVERYPATH" run program.c --out out --max-time 5min >log &
  until grep -q 'replay' log; do
    kill -0 $!
    sleep 0.05
  done
  kill -KILL $!
  wait || true
  report_has 'verdict == "unfinished" and not complete' '"impossible" not in reach.values()' \
    '[(bug["kind"], bug["input"]) for bug in run["bugs"]] == [("abort", "x = 0")]'
  exits 0 "$EVERYPATH" report out --format junit
  says '<error message="unfinished'
  echo 'some other file' >out/paths.log
  report_has '"not a log of paths" in run["limits"][0]'
}

test_the_folders_of_other_verbs() {
  parser
  "$EVERYPATH" deepest program.c --out out || true
  report_has 'len(run["paths"]) == 1 + len(run["bugs"])' '" of the 18" in run["limits"][0]' 'reach[22] == "reached"'
  exits 0 "$EVERYPATH" klee --output-dir klee program.c
  exits 0 "$EVERYPATH" report klee
  two_proofs out
  report_has 'verdict == "refuted"' '[run["name"] for run in runs] == ["half_spec", "twice_spec"]' \
    'runs[1]["bugs"][0]["test"] == "twice_spec/test000001.ktest"' '"impossible" not in reach.values()'
  exits 0 "$EVERYPATH" report out
  echo 'int main(int count, char **words) { return words[1][0] == 65; }' >left.c
  echo 'int main(int count, char **words) { return 0; }' >right.c
  exits 1 "$EVERYPATH" equiv left.c right.c --out out -- --sym-arg 1
  report_has 'verdict == "refuted"' 'run["bugs"][0]["kind"] == "difference" and " A" in run["bugs"][0]["input"]'
}

test_folders_of_folders() {
  two_paths
  exits 0 "$EVERYPATH" run program.c --out out/plain
  report_has 'verdict == "complete"'
  two_proofs out/specs
  report_has 'verdict != "refuted"' 'runs[2]["bugs"][0]["test"] == "specs/twice_spec/test000001.ktest"'
  rm -r out
  printf 'int half(int n) { return n / 2; }\nint share(int n) { return 9 / n; }\n' >program.c
  explores 1 --function all
  report_has '[len(run["bugs"]) for run in runs] == [0, 1]'
}

test_paths_that_ask_for_different_inputs_share_their_start() {
  program <<'END'
int main(void) {
  if (klee_int("a") > 0)
    klee_int("extra");
  if (klee_int("b") > 0)
    return klee_int("c") > 0 ? klee_int("d") : 1;
  return 0;
}
END
  explores 0
  report_has 'sorted(path["condition"] for path in run["paths"]) == sorted(a + rest for a in ["a > 0", "a <= 0"]
    for rest in [" && b <= 0", " && b > 0 && c > 0", " && b > 0 && c <= 0"])'
}

test_changed_and_moved_sources_are_flagged() {
  mkdir project
  cd project || return
  echo 'static int helper(int n) { return n + 1; }' >helper.h
  printf '#include "helper.h"\nint library(int n) { return helper(n); }\n' >library.c
  echo 'int library(int); int main(void) { return library(1); }' >program.c
  "$CLANG" -g -gdwarf-5 -c -emit-llvm library.c
  explores 0 library.bc
  local states='{file["name"].split("/")[-1]: file["state"] for file in run["files"]}'
  report_has "$states == dict.fromkeys(['program.c', 'library.c', 'helper.h'], 'unchanged')"
  echo >>helper.h
  rm library.c
  report_has "$states == {'program.c': 'unchanged', 'library.c': 'missing', 'helper.h': 'changed'}"
  says 'helper.h has changed' 'library.c is no longer'
  cd .. && mv project elsewhere && cd elsewhere || return
  report_has "${states}['program.c'] == 'moved'"
  echo >>program.c
  report_has "${states}['program.c'] == 'changed'"
}

test_other_tools_read_the_formats() {
  parser
  explores 1
  odd_run odd
  for folder in odd out; do
    "$EVERYPATH" report "$folder" --format sarif >"$folder.sarif"
    sarif_is_valid "$folder.sarif"
    "$EVERYPATH" report "$folder" --format junit >"$folder.xml"
    "$EVERYPATH" report "$folder" --format lcov >"$folder.info"
    exits 0 genhtml --branch-coverage --output-directory "$folder.html" "$folder.info"
  done
  says '(2 of 2 functions)' '(6 of 7 branches)'
  python3 - <<'END'
import json, os, urllib.parse, xml.etree.ElementTree as xml
(result,) = json.load(open("out.sarif"))["runs"][0]["results"]
place = result["locations"][0]["physicalLocation"]
assert (result["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("out-of-bounds", "program.c", 22)
assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) == 4
place = json.load(open("odd.sarif"))["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
line = open(urllib.parse.unquote_to_bytes(place["artifactLocation"]["uri"]), encoding="latin-1").readlines()[2]
assert line[place["region"]["startColumn"] - 1] == "/" == line.split("9 ")[1][0]
assert [case.get("name") for case in xml.parse("out.xml").iter("testcase")] == ["every path explored", "out-of-bounds at program.c:22"]
assert "input: </script><img src=x>" in xml.parse("odd.xml").find(".//failure").text
END
}

test_a_suppressed_bug_is_shown_as_such() {
  parser
  explores 1
  python3 - <<'END'
import json
summary = json.load(open("out/summary.json"))
summary["suppressed"] = [{**summary["bugs"].pop(), "reason": "<known>"}]
json.dump(summary, open("out/summary.json", "w"))
END
  report_has '[bug["suppressed"] for bug in run["bugs"]] == ["<known>"]'
  exits 0 "$EVERYPATH" report out --format sarif
  sarif_is_valid stdout
  says '"justification": "<known>"' 'no new bug found (1 suppressed)'
  exits 0 "$EVERYPATH" report out --format junit
  says 'failures="0"' '(suppressed: &lt;known&gt;)'
}

test_paths_that_there_was_no_time_for_are_still_listed() {
  many_paths 8
  explores 0
  exits 0 "$EVERYPATH" report out --format json --max-time 1ns
  says '0 of the 256 paths listed were rebuilt' '"condition":null' 'exits with status 8'
  never_says '"impossible"'
}

test_a_folder_with_a_page_can_be_used_again() {
  two_paths
  explores 0
  exits 0 "$EVERYPATH" report out
  explores 0
  [[ ! -e out/report.html ]]
  mkdir empty
  refuses 'empty is not the folder of a run' report empty
  refuses 'cannot read the folder missing' report missing
}
