# shellcheck shell=bash
# shellcheck disable=SC2016 # The backquotes are those of messages.
# Cargo packages. The folder cargo/ is a workspace.

workspace() {
  cp -r "$TESTS/cli/cargo" 'a workspace'
  cd 'a workspace' || return
  unset CARGO_TARGET_DIR
}

# Takes the expected status, and the arguments of `cargo everypath`.
cargo_exits() { exits "$1" "$EVERYPATH" cargo --jobs 1 "${@:2}"; }

# The table has this harness, with this status and verdict.
row() { grep -qE "^$1 +$2 .* s  $3\$" stdout; }

test_a_library_without_std() {
  workspace
  cargo_exits 0 -p bare
  row bare::proofs::never_grows passed 'complete; 1 of 2 covers satisfied'
  row bare::proofs::overflows passed 'panics, as it should'
  says '2 harnesses: 2 passed' 'target/everypath/results'
  cargo_exits 0 -p bare --prove grows
  row bare::proofs::never_grows passed 'proved.*'
  never_says overflows
  cargo_exits 1 -p bare --features rounding grows
  says 'attempt to add with overflow' 'bare/src/lib.rs:4'
  refuses 'no harness has such a name; there are bare::proofs::never_grows' cargo -p bare absent
  refuses 'its packages are' cargo -p absent
  [[ $(ls target) == everypath ]]
  diff -r -x target -x Cargo.lock -x 'std???' . "$TESTS/cli/cargo"
}

test_an_older_file_in_the_place_of_a_source_is_built() {
  workspace
  sed 's/^#!\[no_std\]/&\n#[cfg(kani)] #[kani::proof] fn older() { panic!("from the older file") }/' bare/src/lib.rs >older.rs
  touch -d 2020-01-01 older.rs
  cargo_exits 0 -p bare grows
  mv older.rs bare/src/lib.rs
  cargo_exits 1 -p bare older
  says 'from the older file'
}

test_a_binary_with_c_and_assembly() {
  workspace
  cargo_exits 1 -p the-app --out out
  row the_app::checks::built_c FAILED 'out.of.bounds.*'
  row the_app::checks::known_assembly passed complete
  row the_app::checks::named_c UNDECIDED incomplete
  row the_app::checks::unknown_assembly UNDECIDED incomplete
  says table.c:3 share 'inline assembly `rdtsc`' '4 harnesses'
  exits 0 "$EVERYPATH" replay out/the_app.checks.known_assembly
  exits 0 "$EVERYPATH" replay --sanitize out/the_app.checks.built_c
  says '1 confirmed'
  echo 'int share(int parts) { return 60 / parts; }' >'my share.c'
  cargo_exits 1 -p the-app named 'my share.c' --out out
  says 'my share.c:1'
  exits 0 "$EVERYPATH" replay out/the_app.checks.named_c
  says '1 confirmed'
}

test_stubs() {
  workspace
  cd checks || return
  cargo_exits 2 --out out
  row checks::stubs::every_kind FAILED panic
  row checks::stubs::without passed complete
  row checks::stubs::refused_absent ERROR 'it could not be run'
  row checks::stubs::refused_inlined ERROR 'it could not be run'
  says 'both are drawn' '1 bug found' '`any_value` stands in for `dice::inner::random`' 'inline(always)' \
    'cannot find value `absent`'
  exits 0 "$EVERYPATH" replay out/checks.stubs.every_kind
  says '1 confirmed'
  refuses "the run replaced" export out/checks.stubs.every_kind
  cargo_exits 1 without --stub checks::store::secret=checks::stubs::twenty
  says 'left: 21'
}

test_a_whole_workspace() {
  workspace
  sed -i 's/"app", "bare", "checks"/"bare", "dice"/; /exclude/d' Cargo.toml
  cargo_exits 0 --workspace --features rounding --list
  printf 'bare::proofs::%s\n' never_grows overflows | diff - stdout
  refuses '#[everypath_sdk::harness]' cargo -p dice
  echo 'fn wrong() -> u8 { "text" }' >>dice/src/lib.rs
  cargo_exits 2 --manifest-path dice/Cargo.toml
  says 'the package `dice` does not compile' 'mismatched types' 'dice/src/lib.rs:8'
}
