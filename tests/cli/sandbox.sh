# shellcheck shell=bash

test_program_leaves_the_host_untouched() {
  needs_sandbox
  mkdir victim
  echo precious | tee victim/deleted victim/written victim/spawned >/dev/null
  cp -r victim before
  program <<'END'
#include <unistd.h>
int main(int count, char **words) {
  FILE *file;
  if (access(VICTIM "/written", R_OK) != 0) return 9;
  unlink(VICTIM "/deleted");
  if ((file = fopen(VICTIM "/written", "w"))) fputs("spoilt", file), fclose(file);
  if (words[1][0] == 's') system("/bin/rm " VICTIM "/spawned");
  return 0;
}
END
  local victim=-DVICTIM=\"$PWD/victim\"
  explores 0 "$victim" --sym-arg 1 --mount "$PWD/victim"
  diff -r before victim
  replays
  diff -r before victim

  # Beside the executable, the real folder is in sight.
  "$CLANG" -I "$TESTS/../runtime/include" "$victim" program.c -o program
  write_test spawn.ktest '["program", "--sym-arg", "1"]' '[("arg00", b"s\0")]'
  exits 3 "$EVERYPATH" replay spawn.ktest --binary program
  says 'exits with status 0' 'Read-only file system'
  diff -r before victim
  exits 3 "$EVERYPATH" replay spawn.ktest --binary program --writable victim
  [[ $(cat victim/*) == spoilt ]]
}

test_what_a_sandboxed_program_sees() {
  needs_sandbox
  cat >script <<'END'
#!/bin/sh
echo "user $(id -u) in $PWD, capabilities $(sed -n 's/^CapEff:\t0*//p' /proc/self/status)none"
echo "routes: $(tail -n +2 /proc/net/route | wc -l)."
set -- /proc/[0-9]*
echo "$# processes"
[ -f /dev/stdin ] && [ -p /dev/stderr ] && echo 'a file and a pipe'
[ -w /usr ] || echo read-only
END
  chmod +x script
  write_test test.ktest '["script"]' '[]'
  exits 3 "$EVERYPATH" replay test.ktest --binary script
  says 'user 1000 in /tmp/everypath' 'capabilities none' 'routes: 0.' '2 processes' 'a file and a pipe' read-only
}

test_tests_leave_nothing_for_the_next() {
  needs_sandbox
  program <<'END'
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
  int which = klee_range(0, 4, "which");
  if (klee_is_replay()) {
    if (mkdir("locked", 0) != 0 || access("/tmp/litter", F_OK) == 0 || kill(-1, 0) == 0) return 9;
    if (which == 1) mkdir("/tmp/litter", 0755);
    if (fork() == 0) setsid(), close(1), close(2), pause();
  }
  if (which == 0) return 1;
  if (which == 1) return 2;
  if (which == 2) return 3;
}
END
  explores 0
  replays --jobs 1
  says '"agree":4'
}

test_without_bubblewrap() {
  mkdir tools
  printf '#!/bin/sh\necho "no namespaces here" >&2; exit 1\n' >tools/bwrap
  chmod +x tools/bwrap
  PATH=$PWD/tools:$PATH
  two_paths
  explores 0
  replays
  explores 0 --sym-stdin 1
  refuses 'no namespaces here' replay out
  says --no-sandbox
  replays --no-sandbox
}

test_given_binary_runs_cut_tests_too() {
  needs_sandbox
  program <<<'void mark(void); int main(int count, char **words) { if (words[1][0] == 109) mark(); }'
  explores 0 --sym-arg 1
  mkdir marks
  printf '#include <stdio.h>\nvoid mark(void) { fclose(fopen("%s/marks/mark", "w")); }\n' "$PWD" >mark.c
  "$CLANG" -I "$TESTS/../runtime/include" program.c mark.c -o program
  replays --binary program --writable marks
  says '"agree":1' '"unpredicted":1'
  [[ -e marks/mark ]]
  refuses 'is not a file' replay out --binary absent
  refuses 'is not a folder' replay out --binary program --writable absent
}

test_klees_own_tests_replay() {
  needs_sandbox
  mkdir theirs
  write_test theirs/test000001.ktest '["cat.bc", "-sym-args", "0", "2", "1", "-sym-files", "1", "3", "-sym-stdin", "2"]' \
    '[("n_args", b"\2\0\0\0"), ("arg00", b"A\7"), ("arg01", b"-\0"), ("A-data", b"abc"), ("A-data-stat", stat(0o100400)),
      ("stdin", b"de"), ("stdin-stat", stat(0o20620)), ("model_version", b"\1\0\0\0")]'
  exits 3 "$EVERYPATH" replay theirs/test000001.ktest --binary /bin/cat
  says abcde
  exits 0 "$EVERYPATH" show theirs/test000001.ktest
  says "printf 'abc' >A && chmod 400 A && printf 'de' >stdin && env -i ./cat.bc A - <stdin"
  exits 3 "$EVERYPATH" replay theirs --binary /bin/cat
  says '1 test: 1 without a prediction'
  refuses --binary replay theirs
  write_test wrong.ktest '["cat.bc", "-sym-arg", "4"]' '[("arg00", b"A")]'
  refuses 'object 1 has 1 bytes' replay wrong.ktest --binary /bin/cat
}

test_endless_output_is_stopped() {
  write_test test.ktest '["yes"]' '[]'
  mkdir theirs && mv test.ktest theirs
  exits 3 timeout 5m "$EVERYPATH" replay theirs --binary "$(type -P yes)" --max-time 1h
}
