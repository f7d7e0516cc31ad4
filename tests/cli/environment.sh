# shellcheck shell=bash
# shellcheck disable=SC2016,SC1003 # The quoted texts are meant as they stand.

reads_everything() {
  program <<'END'
#include <sys/stat.h>
extern char **environ;
int main(int count, char **words) {
  struct stat status;
  FILE *file = fopen("B", "r");
  int score = count;
  for (int i = 0; i < count; i++)
    puts(words[i]);
  for (char **entry = environ; *entry; entry++)
    puts(*entry);
  if (words[1][0] == '\'' && words[1][1] == '\377') score += 4;
  if (fgetc(file) == '%') score += 8;
  if (getchar() == '-') score += 16;
  if (getenv("MODE")[0] == '\n') score += 32;
  if (stat("A", &status) == 0 && status.st_mode & S_IXUSR) score += 64;
  fclose(file);
  return score;
}
END
}

test_objects_are_in_klees_order() {
  program <<<'int main(void) { return klee_int("own") == 1; }'
  explores 0 --sym-env V 2 --sym-stdout --sym-args 1 1 3 --fd-fail --sym-arg 1 --sym-stdin 5 -- word -sym-files 2 4
  test_shape out/test000001.ktest >shape
  diff - shape <<'END'
program --sym-env V 2 --sym-stdout --sym-args 1 1 3 --fd-fail --sym-arg 1 --sym-stdin 5 word -sym-files 2 4
arg00:4 arg01:2 A_data:4 A_data_stat:144 B_data:4 B_data_stat:144 stdin:5 stdin_stat:144 read_fail:4 write_fail:4 close_fail:4 ftruncate_fail:4 getcwd_fail:4 stdout:1024 stdout_stat:144 env_V:3 own:4
END
  needs_sandbox
  replays
  says '"agree":1'
}

test_whole_environment_replays() {
  needs_sandbox
  reads_everything
  explores 0 --sym-args 1 2 2 --sym-files 2 1 --sym-stdin 1 --sym-env MODE 1 --env Z=old --env Z=1 --env 'Y=a b'
  summary_has complete "paths['completed'] >= 64"
  replays --jobs 2
  says "\"agree\":$(find out -name '*.ktest' | wc -l)"
}

test_shown_command_does_what_is_predicted() {
  needs_sandbox
  reads_everything
  sed -i 's/int i = 0/int i = 1/' program.c
  explores 0 --sym-arg 2 --sym-files 2 1 --sym-stdin 1 --sym-env MODE 1 --env 'Y=$(a) "b"' --tests=new -- '' '*' '!x\'
  "$CLANG" -I "$TESTS/../runtime/include" program.c -o program
  exits 0 "$EVERYPATH" show out
  never_says stdin_stat
  for test in out/*.ktest; do
    "$EVERYPATH" show "$test" >shown
    rm -rf folder && mkdir folder && cp program folder
    exits "$(sed -n 's/^ending: exits with status //p' shown)" \
      bwrap --unshare-all --ro-bind / / --tmpfs /tmp --bind folder /tmp --chdir /tmp bash -c "$(head -1 shown)"
    "$EVERYPATH" show "$test" --stdout | cmp - stdout
  done
}

test_bug_report_gives_the_command() {
  program <<<'int main(int count, char **words) { if (words[1][0] == 32 && klee_int("n") == 5) abort(); }'
  explores 1 --sym-arg 1
  says "= input: env -i ./program ' '" 'n = 5'
  never_says arg00
}

test_bad_flags() {
  two_paths
  refuses 'MAX must be a number from 3' run program.c --sym-args 3 1 4
  refuses '`--sym-files COUNT N`: N is missing' run program.c -- -sym-files 1
  refuses 'COUNT must be a number from 1 to 26' run program.c --sym-files 27 1
  refuses 'and is "-1"' run program.c --sym-arg -1
  refuses 'given twice' run program.c --sym-stdin 1 -- --sym-stdin 2
  refuses 'hold `=`' run program.c --sym-env A=B 1
  refuses 'NAME=VALUE' run program.c --env A
  refuses 'keep one' run program.c --env A=1 --sym-env A 1
  refuses 'keep one' run program.c --stdin program.c --sym-stdin 1
  touch A
  refuses 'a file named A' run program.c --mount A --sym-files 1 1
}

test_ungiven_stdin_is_symbolic() {
  program <<<'int main(void) { int a = klee_int("a"), c = getchar(), b = klee_int("b"); if (a == 1 && c == 65 && b == 2) return 1; }'
  explores 0
  says 'assumes   standard input is 8 symbolic bytes'
  summary_has "'standard input' in assumes[0]"
  [[ $(test_shape out/test000001.ktest | tail -1) == 'a:4 stdin:8 b:4' ]]
  replays
  says '"agree":4'
}

prints_files() {
  program <<'END'
int main(int count, char **words) {
  char line[20];
  for (int i = 1; i < count; i++) {
    FILE *file = fopen(words[i], "r+");
    fputs(file ? fgets(line, sizeof line, file) : "none\n", stdout);
    if (file) fseek(file, 0, SEEK_SET), fputs("spoilt", file), fclose(file);
  }
  fputs(fgets(line, sizeof line, stdin), stdout);
  if (klee_int("twice") == 1) return 1;
}
END
}

test_given_files_are_kept_with_the_run() {
  needs_sandbox
  prints_files
  mkdir -p data/inner
  echo one >data/inner/file && ln -s inner/file data/link && echo two >whole && echo three >input
  explores 0 --mount data --mount ./data/inner --mount "$PWD/whole" --stdin input -- data/link "$PWD/whole" input
  [[ $(cat data/inner/file whole) == $'one\ntwo' ]]
  rm -r data whole input
  [[ $("$EVERYPATH" show out/test000002.ktest --stdout) == $'one\ntwo\nnone\nthree' ]]
  replays --jobs 1
  says '"agree":2'
  truncate -s -1 out/given.files
  refuses 'given.files: it is damaged' replay out
}

test_bad_mounts() {
  two_paths
  mkdir large special linked
  truncate -s 65M large/file
  mkfifo special/pipe
  ln -s ../special linked/link
  refuses 'over 64 MiB' run program.c --mount large
  refuses 'over 64 MiB' run program.c --stdin large/file
  refuses 'special/pipe is a device, pipe or socket' run program.c --mount special
  refuses 'cannot take --mount absent' run program.c --mount absent
  refuses 'through the mounted link' run program.c --mount linked --mount linked/link/pipe
}

test_failing_call_is_skipped() {
  needs_sandbox
  program <<<$'#include <unistd.h>\nint main(void) { if (write(1, "a", 1) < 0) return 1; }'
  explores 0 --max-fail 1
  exits 0 "$EVERYPATH" replay out
  says 'it needs write to fail' '2 tests: 1 as predicted, 1 skipped'
}

test_own_signal_is_a_status() {
  program <<<$'#include <signal.h>\nint main(void) { raise(SIGTERM); }'
  explores 0
  exits 0 "$EVERYPATH" replay out/test000001.ktest
  says 'as predicted: dies of SIGTERM'
}
