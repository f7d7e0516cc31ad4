# shellcheck shell=bash
# The steps of a study that need no model.

study() { exits 0 "$EVERYPATH" study --study s "$@"; }

# Runs Python from standard input, with the functions of study/checks.py.
check() { PYTHONPATH=$TESTS/cli/study PYTHONDONTWRITEBYTECODE=1 python3 -c "from checks import *
$(cat)"; }

# Programs that bring their own inputs, so that their paths are known here.
collect_known_programs() {
  mkdir programs
  cat >programs/nested.c <<'END'
#include <everypath.h>
struct pair { short low; unsigned char high[2]; };
int main(void) {
  struct pair p;
  int n, wide;
  klee_make_symbolic(&p, sizeof p, "p");
  klee_make_symbolic(&n, sizeof n, "n");
  klee_make_symbolic(&wide, sizeof wide, "wide");
  klee_assume(n >= 0);
  if (n > 50)
    return 100 / (n - 60);
  if (wide + n == p.low) {
    if (p.high[1] == 'x')
      return 1;
    return 2;
  }
  return 3;
}
END
  cat >'programs/=sum, "odd".c' <<'END'
#include <everypath.h>
int main(void) {
  double weight;
  klee_make_symbolic(&weight, sizeof weight, "weight");
  do {
    if (weight < 2.5) break;
    return 7;
  } while (0);
}
END
  study collect programs
}

test_datasets_share_a_split_and_their_answers_score_right() {
  study collect "$TESTS/cli/study"
  study dataset --answer-budget 4000
  says '10 programs for training and 3 for testing' 'near-duplicates  2,' \
    'of 13, 13 have a path that scores right, and 13 an input'
  study dataset --answer-budget 4000 --context dfg,ast,cfg
  for seed in 1 2 3 4 5 6; do
    study dataset --answer-budget 4000 --context dfg --seed $seed
    cp s/datasets/dfg/dataset.json seed-$seed.json
  done
  rm -r s/datasets/dfg
  check <<'END'
plain, viewed = load("s/datasets/plain/dataset.json"), load("s/datasets/ast-cfg-dfg/dataset.json")
assert (plain["train"], plain["test"]) == (viewed["train"], viewed["test"])
tests = [load(f"seed-{seed}.json")["test"] for seed in range(1, 7)]
assert len({tuple(test) for test in tests}) > 3
assert all(("bubble_sort" in test) == ("bubble_sort_renamed" in test) for test in tests)
for chat in chats("ast-cfg-dfg").values():
    assert list(chat) == ["messages"]
    assert [list(message) for message in chat["messages"]] == [["role", "content"]] * 3
    assert [message["role"] for message in chat["messages"]] == ["system", "user", "assistant"]
prompt = chats("ast-cfg-dfg")["mean"]["messages"][1]["content"]
assert "Divides" not in prompt and "\n " not in prompt and "#define" not in prompt, prompt
for part in ["(return (/ sum used))", "1 at!=3?2:3; 2 readings[at]<=0?4:5", "return<-sum,used", "Inputs: readings ("]:
    assert part in prompt, (part, prompt)
test_on_all("plain")
predict("truth", "plain", {id: chat["messages"][2]["content"] for id, chat in chats("plain").items()})
END
  study score
  check <<'END'
rows = table("comparison", "truth")
assert [rows[0][name] for name in ["programs", "files right", "path right", "input right"]] == ["13"] * 4, rows
assert rows[0]["bugs found"] == rows[0]["of bugs"] != "0" and rows[0]["coverage %"] == "100", rows
assert all(row["predicted complexity"] == row["complexity"] for row in table("programs", "truth"))
assert table("comparison", "deepest, plain")[0]["path right"] == "13"
assert int(table("comparison", "constant guess, plain")[0]["path right"]) < 5
END
  says 'the paper: tuned GPT-4o' '20% (8-42)' 'Test programs with more than one path'
  grep -F '| prediction: tuned truth, plain | 13 | 100% (77-100) |' s/scores/tables.md

  study dataset --source-budget 200 --view-budget 100 --answer-budget 100 --context ast
  check <<'END'
for id, chat in chats("ast").items():
    prompt, answer = (message["content"] for message in chat["messages"][1:])
    source, view, inputs = prompt.split("\n\n")
    assert len(source) <= 200 and len(view) <= 105 and len(answer) <= 100 and "ANY_" in source, (id, prompt)
lines = chats("ast")["triangle"]["messages"][2]["content"].splitlines()
assert lines[3].startswith("input: ") and lines[4].endswith(" && ..."), lines
END
  says 'and 13 an input that does'
}

test_the_solver_judges_a_path() {
  collect_known_programs
  study dataset
  check <<'END'
test_on_all("plain")
for number, (path, input, *_) in enumerate(CASES):
    predict(f"case{number}.", "plain", {"nested": f"files: 6\npath: {path}\ninput: {input}"})
END
  study score
  check <<'END'
for number, (path, input, verdict, is_input_right) in enumerate(CASES):
    odd, row = table("programs", f"case{number}.")
    assert (row["predicted path"], row["input right"]) == (verdict, is_input_right), (path, input, row)
    assert (row["match"], odd["predicted path"], odd["program"]) == ("yes", "missing", "'=sum, \"odd\".c"), odd
END
}

test_predicted_inputs_are_run_and_serve_as_seeds() {
  collect_known_programs
  study dataset
  check <<'END'
test_on_all("plain")
predict("model", "plain", {"nested": "input: n = 60\ninput: n = -1\ninput: n = 60\ninput: n = 77\ninput: p = {1, "})
END
  study score
  check <<'END'
row = table("programs", "model")[1]
assert row["bugs found"] == "1" and 0 < int(row["coverage %"]) < 100 and row["predicted path"] == "malformed", row
END
  local seeds=s/predicted-inputs/model/nested
  [[ $(ls $seeds) == $'predicted000001.ktest\npredicted000002.ktest' ]]
  exits 1 "$EVERYPATH" run s/programs/nested/program.c --seed-dir $seeds --out out -j1
  never_says 'not followed'
  "$EVERYPATH" show out/test000001.ktest >first
  "$EVERYPATH" show out/test000002.ktest >>first
  grep 'n = 60' first
  grep 'n = 77' first

  # A second call judges nothing again, and so needs no stored program.
  cp s/scores/tables.txt before
  rm s/programs/*/*/program.bc
  study score
  cmp before s/scores/tables.txt
  study dataset
  never_says 'is left out'
}

test_standard_input_is_text() {
  mkdir programs
  printf '%s\n' '#include <stdio.h>' \
    "int main(void) { if (getchar() == 'o' && getchar() == 'k') return 1; }" >programs/reads.c
  cp "$TESTS/cli/study/leap_year.c" programs
  study collect programs --reads-input
  study dataset
  says '2 have a path that scores right, and 2 an input'
  grep -E 'path: [^;]*stdin\[0\] == 111' s/datasets/plain/*.jsonl
  grep -F 'input: stdin = \"ok\"' s/datasets/plain/*.jsonl
}

test_stale_damaged_and_incomplete_results_are_marked() {
  refuses 'study collect' study --study s dataset
  collect_known_programs
  refuses 'study dataset' study --study s score
  check <<'END'
collection = load("s/collection.json")
collection["programs"][1]["incomplete"] = "the time ran out"
save("s/collection.json", collection)
END
  refuses '2 programs (1 incomplete)' study --study s dataset
  study dataset --keep-incomplete
  check <<'END'
test_on_all("plain")
predict("old", "plain", {id: chat["messages"][2]["content"] for id, chat in chats("plain").items()})
END
  study score
  says 'nested.c (incomplete)' 'lower bounds'
  never_says stale
  study dataset --keep-incomplete --source-budget 100
  check <<<'test_on_all("plain")'
  echo '{"format": 1, "prog' >"$(find s/predictions/old -name '_sum*')"
  study score
  says '1 stale answer' 'damaged'
  [[ ! -e s/predicted-inputs/old/nested ]]
  check <<<'assert [row["predicted path"] for row in table("programs", "old")] == ["missing", "stale"]'
  sed -i 's/"files": 6/"files": 7/' s/collection.json
  exits 2 "$EVERYPATH" study --study s score
  says 'nested has changed since'
}
