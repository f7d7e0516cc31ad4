# shellcheck shell=bash

test_values_read_as_rust_and_export_as_tests() {
  mkdir "my crate"
  cp "$TESTS/rust/values.rs" "my crate"
  exits 1 "$EVERYPATH" run "my crate/values.rs" --out out
  local values
  mapfile -t values < <(sed -n 's|.*// -> ||p' "my crate/values.rs")
  says "${values[@]}"
  test_shape out/values.records/test000001.ktest | grep -F 'point:4'

  exits 0 "$EVERYPATH" show out
  says "== values::records" "point.x == -3" "strip.width == 1" "point.tag.0 == 'a'" "items_length == 1" "low == 200"
  exits 0 "$EVERYPATH" report out
  "$EVERYPATH" report out --format lcov >lines.info
  "$EVERYPATH" report out --format sarif >bugs.sarif
  grep -F 'Strip::Wide { width: 1, is_double: true }' bugs.sarif
  [[ $(grep '^SF:' lines.info | grep -cv 'values.rs$') == 0 ]]
  if grep -E '_R[A-Z][A-Za-z0-9_]{12}' lines.info bugs.sarif; then return 1; fi

  exits 0 "$EVERYPATH" export out --minimize --out "my tests"
  says "minimized from" "5 tests will fail" "run with"
  grep -F '// text = "é"' "my tests/values_test.rs"
  exits 101 sh "my tests/values_test.sh"
  says "; 5 failed;" "should panic ... ok"
  # Without its assertions, only the division is left to change.
  sed -i -e 's/assert!(/drop(/' -e 's|100 / divisor|100 / (divisor - divisor)|' "my crate/values.rs"
  exits 101 sh "my tests/values_test.sh"
  says "; 1 failed;"
  grep 'proofs_halves.*FAILED' stdout

  refuses "leave out --format c" export out/values.records --format c
}

test_the_printed_steps_add_the_tests_to_a_package() {
  mkdir src
  printf '[package]\nname = "half"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n' >Cargo.toml
  cat >src/lib.rs <<'END'
#![forbid(unsafe_code)]
fn half(number: u8) -> u8 { if number > 100 { 50 } else { number / 2 } }
#[cfg(any(kani, test))]
mod proofs {
    #[kani::proof]
    fn is_small() { assert!(super::half(kani::any()) <= 50); }
}
END
  exits 0 "$EVERYPATH" run . --out out
  exits 0 "$EVERYPATH" export out
  { echo '[dev-dependencies]' && grep -F '{ path = ' stdout; } >>Cargo.toml
  grep -F 'mod everypath_tests;' stdout >>src/lib.rs
  exits 0 env -u CARGO_TARGET_DIR cargo test --offline --lib everypath_tests
  says "2 passed"
  sed -i 's/{ 50 }/{ 51 }/' src/lib.rs
  exits 101 env -u CARGO_TARGET_DIR cargo test --offline --lib everypath_tests
  says "1 passed; 1 failed"
}

test_a_fuzz_target_and_its_memory_bug_read_as_rust() {
  cat >target.rs <<'END'
#![no_main]
#[no_mangle]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    let table = [0i32; 4];
    *table.as_ptr().add(if std::slice::from_raw_parts(data, size) == b"a\xff\"" { 4 } else { 0 })
}
END
  exits 1 "$EVERYPATH" run target.rs --out out
  # shellcheck disable=SC2016
  says 'data = b"a\xff\""' 'read at index 4 of `table: [i32; 4]`'
  exits 0 "$EVERYPATH" export out
  printf 'a\xff"' | cmp - everypath-tests/crashes/*
}
