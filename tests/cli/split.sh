# shellcheck shell=bash disable=SC2016 # The backquotes are those of messages.
# shellcheck source=tests/cli/resume/helpers.bash
source "$TESTS/cli/resume/helpers.bash"

finish_parts() {
  local part
  for part in "$@"; do
    "$EVERYPATH" resume "$part" >stdout 2>stderr || (($? == 1))
    says 'part done'
    never_says 'every path explored'
  done
}

# Leaves the finished parts of a run as whole-part-N, and nothing in out.
three_parts() {
  stopped_run "$@"
  mv out whole
  exits 0 "$EVERYPATH" split whole 3
  finish_parts whole-part-{1,2,3}
}

merges() { exits 1 "$EVERYPATH" merge --out out "$@"; }

# Takes the arguments of `run`. One path waits at the split, so `split` must find more.
splits_at_the_start() {
  exits 1 "$EVERYPATH" run --out unbroken "$@"
  stops run --out whole --max-instructions=1 --jobs=1 "$@"
  rm whole/checkpoint*
  exits 0 "$EVERYPATH" split whole 4 --out parts
  finish_parts parts/*
  merges parts/*
  is_as_unbroken out
}

test_the_parts_give_the_whole() {
  three_parts --write=path
  merges whole-part-*
  says 'complete: every path explored, 3 bugs found'
  is_as_unbroken out
  has_sound_tests
  exits 0 "$EVERYPATH" report out
}

test_the_parts_of_a_threaded_program_give_the_whole() {
  splits_at_the_start "$RESUME/threads.c"
}

test_the_parts_of_a_network_give_the_whole() {
  splits_at_the_start "$TESTS/../examples/networks/stop_and_wait.c" --nodes=2 --drop=1 --duplicate=1
}

test_a_part_counts_once() {
  three_parts
  cp -r whole-part-2 copy
  exits 1 "$EVERYPATH" merge whole-part-* --out once
  merges whole-part-{3,2,1,2} copy whole
  says 'copy is left out' 'whole is left out'
  is_as_unbroken out
  diff -r once out -x summary.json -x activity.json -x 'checkpoint*'
  merges once whole-part-1 once
  is_as_unbroken out
}

test_a_missing_part_makes_the_result_incomplete() {
  three_parts
  merges whole-part-{1,3,3}
  says incomplete 'whole-part-2 is not in this folder'
  summary_has 'not complete' "reasons == {'missing-part'}"
  exits 1 "$EVERYPATH" resume out
  summary_has 'not complete'
  mv out most
  merges most whole-part-2
  is_as_unbroken out
}

test_only_the_merged_run_must_meet_the_requirements() {
  many_paths 4
  stops run program.c --out whole --max-paths=2 --require=complete
  exits 0 "$EVERYPATH" split whole 2
  exits 0 "$EVERYPATH" resume whole-part-1
  exits 0 "$EVERYPATH" resume whole-part-2
  exits 3 "$EVERYPATH" merge whole-part-1 --out out
  says 'unmet: --require complete: whole-part-2 is not in this folder'
  exits 0 "$EVERYPATH" merge whole-part-* --out out
}

test_unfinished_parts_go_on_after_the_merge() {
  stopped_run
  mv out whole
  exits 0 "$EVERYPATH" split whole 3
  finish_parts whole-part-1
  stops resume whole-part-2 --max-paths=1 --jobs=1
  merges whole-part-*
  summary_has 'not complete' resumable
  damage out/checkpoint
  exits 1 "$EVERYPATH" resume out
  says 'going back to the checkpoint before'
  is_as_unbroken out
}

test_the_copy_that_came_furthest_counts() {
  stopped_run
  mv out whole
  exits 0 "$EVERYPATH" split whole 2
  cp -r whole-part-2 behind
  finish_parts whole-part-*
  merges behind whole-part-*
  is_as_unbroken out
}

test_a_part_can_be_split() {
  stopped_run
  mv out whole
  exits 0 "$EVERYPATH" split whole 2
  exits 0 "$EVERYPATH" split whole-part-2 2
  finish_parts whole-part-1 whole-part-2-part-*
  merges whole-part-1 whole-part-2-part-1
  says incomplete 'whole-part-2-part-2 is not in this folder'
  merges whole-part-*
  is_as_unbroken out
}

test_more_parts_than_paths() {
  two_paths
  stops run program.c --out whole --max-paths=1 --jobs=1
  exits 0 "$EVERYPATH" split whole 3
  finish_parts whole-part-*
  exits 0 "$EVERYPATH" merge whole-part-* --out out
  summary_has complete "paths['completed'] == len(files) == 2"
}

test_bad_splits_and_merges_are_refused() {
  stopped_run
  refuses 'nothing to split' split unbroken 2
  refuses 'cannot lie within out' split out 2 --out out/parts
  exits 0 "$EVERYPATH" split out 2
  refuses 'out-part-1 exists already' split out 2
  exits 0 "$EVERYPATH" split out 3 --out other
  refuses 'have some paths in common' merge out-part-1 other/out-part-2 --out merged
  refuses 'unbroken is a whole run' merge out-part-1 unbroken --out merged
  refuses 'would change out-part-1' merge out-part-* --out out-part-1
  stops run program.c --out second -DROUNDS=2 --max-paths=3
  exits 0 "$EVERYPATH" split second 2
  refuses 'are parts of different runs' merge out-part-1 second-part-2 --out merged
  damage out-part-2/program.bc
  refuses 'out-part-2/program.bc has changed' merge out-part-* --out merged
  [[ ! -e merged ]]
}
