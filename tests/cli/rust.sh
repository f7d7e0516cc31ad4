# shellcheck shell=bash disable=SC2016

test_the_standard_library_replays_natively() {
  exits 0 "$EVERYPATH" run "$TESTS/rust/library.rs" --out all --require complete
  says '9 harnesses: 9 passed' "a HashMap's random keys"
  local folder
  for folder in all/library.*; do
    exits 0 "$EVERYPATH" replay "$folder" --json
    says '"differ":0'
    never_says '"agree":0'
  done
  exits 0 "$EVERYPATH" verify "$TESTS/rust/library.rs" --entry vectors --out out
  says proved
  exits 0 "$EVERYPATH" deepest "$TESTS/rust/library.rs" --entry trait_objects --out out
  refuses 'choose one harness with --entry' deepest "$TESTS/rust/library.rs"
  refuses 'no harness has that name; there are library::closures' run "$TESTS/rust/library.rs" --entry missing
}

test_bugs_are_at_the_users_line() {
  exits 1 "$EVERYPATH" run "$TESTS/rust/bugs.rs" --out out
  says 'attempt to add with overflow' 'but the index is 7' 'called `Option::unwrap()` on a `None` value' 'failed: at -4'
  python3 - "$TESTS/rust/bugs.rs" <<'END'
import json, re, sys
marked = {(number, kind) for number, line in enumerate(open(sys.argv[1]), 1) for kind in re.findall(r"// BUG: (\S+)", line)}
summary = json.load(open("out/summary.json"))
assert summary["complete"] and {(bug["line"], bug["kind"]) for bug in summary["bugs"]} == marked, summary["bugs"]
END
  local name
  for name in index past_the_end dangling never_set; do
    exits 0 "$EVERYPATH" replay --sanitize "out/bugs.$name" --json
    says '"differ":0' '"unconfirmed":0'
    never_says '"confirmed":0'
  done
}

test_main_gets_arguments_input_and_files() {
  needs_sandbox
  mkdir 'my tools'
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$TESTS/rust/tool.rs"; } >'my tools/count-bytes.rs'
  exits 1 "$EVERYPATH" run 'my tools/count-bytes.rs' --out out --sym-args 1 2 1 --sym-stdin 2 --sym-files 1 2
  says 'error[panic]: too loud' 'count_bytes::main at my tools/count-bytes.rs:'
  summary_has complete 'paths["completed"] == 11'
  replays
}

test_bad_files_are_refused() {
  echo 'fn main() { let number: u8 = "text"; }' >broken.rs
  exits 2 "$EVERYPATH" run broken.rs
  says 'broken.rs does not compile' 'error[E0308]: mismatched types'
  printf '// caf\xe9\nfn main() {}\n' >latin.rs
  exits 2 "$EVERYPATH" run latin.rs
  says UTF-8
  refuses 'missing.rs' run missing.rs
  refuses 'name only the crate' run broken.rs latin.rs
}
