# shellcheck shell=bash disable=SC2016

test_the_standard_library_replays_natively() {
  exits 0 "$EVERYPATH" run "$TESTS/rust/library.rs" --out all --require complete
  says '9 harnesses: 9 passed' "all get the same hash"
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

test_only_a_harness_that_was_explored_to_its_end_passes() {
  cat >ends.rs <<'END'
use everypath_sdk::{any, assume, harness};
#[harness] fn late() { let mut sum = 0; for _ in 0..any::<u32>() { sum += 1; } assert!(sum != 1_000_000); }
#[harness] fn vacuous() { assume(false); }
END
  exits 3 "$EVERYPATH" run ends.rs --max-paths 5
  grep -qE '^ends::late +UNDECIDED .* incomplete' stdout
  says 'every path was excluded' '0 passed'
}

test_optimised_harnesses_keep_their_meaning() {
  cat >fast.rs <<'END'
use everypath_sdk::harness;
use std::time::{Duration, Instant};
#[harness] fn empty() {}
#[harness(should_panic)] fn equal_to_empty() {}
#[harness] fn growing_map() {
    let map: std::collections::HashMap<_, _> = (0..9).map(|key| (key.to_string(), key)).collect();
    let mut grown = std::collections::HashMap::new();
    map.keys().for_each(|key| *grown.entry(key.clone()).or_insert(0) += 1);
    assert!(grown.contains_key("3"));
}
#[harness] fn sleeping() {
    let start = Instant::now();
    std::thread::sleep(Duration::from_secs(30));
    assert!(start.elapsed().as_secs() >= 30);
}
END
  exits 1 "$EVERYPATH" run fast.rs -O 2 --out out
  says 'it should panic, and cannot' '4 harnesses: 3 passed'
  exits 0 "$EVERYPATH" replay out/fast.sleeping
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
