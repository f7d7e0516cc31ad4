# shellcheck shell=bash disable=SC2016

# The program's one bug is the marked one, and a replay confirms it in the given words. Mended, it is clean and replays.
# Further arguments are flags for the mended run.
is_broken_and_mended() {
  local source=$TESTS/threads/$1 mending=-DFIXED
  [[ $1 == *.c ]] || mending=--rustc-flag=--cfg=fixed
  exits 1 "$EVERYPATH" run "$source" --out out --tests bugs
  python3 - "$source" <<'END'
import json, re, sys
marked = {(number, kind) for number, line in enumerate(open(sys.argv[1]), 1) for kind in re.findall(r"BUG: (\S+)", line)}
bugs = json.load(open("out/summary.json"))["bugs"]
assert {(bug["line"], bug["kind"]) for bug in bugs} == marked, bugs
END
  replays --sanitize
  says "$2"
  exits 0 "$EVERYPATH" run "$source" "$mending" --out out "${@:3}" --require complete
  replays --sanitize
  says '"unpredicted":0' '"skipped":0' '"notable":[]'
}

test_a_lost_wake_up() {
  is_broken_and_mended lost_wake_up.c 'thread 0 stays in wait'
}

test_double_checked_locking() {
  is_broken_and_mended double_checked_locking.c ': data race'
}

test_a_bounded_queue() {
  is_broken_and_mended bounded_queue.c SIGABRT
}

test_petersons_lock() {
  is_broken_and_mended peterson.c ': data race'
}

test_fences() {
  is_broken_and_mended fences.c ': data race'
}

test_a_foreign_unlock() {
  is_broken_and_mended foreign_unlock.c "the mutex's holder"
}

test_an_early_free() {
  is_broken_and_mended early_free.c heap-use-after-free
}

test_a_rust_channel() {
  is_broken_and_mended channel.rs 'panic at' --tests new
}

test_a_rust_condition() {
  is_broken_and_mended condition.rs 'panic at'
}

test_every_call_does_as_it_does_natively() {
  "$CLANG" "$TESTS/threads/everything.c" -o native
  ./native | sed 's/^/  /' >expected
  exits 0 "$EVERYPATH" run "$TESTS/threads/everything.c" --out out --require complete
  replays --sanitize
  says '"unpredicted":0' '"notable":[]'
  exits 0 "$EVERYPATH" replay out/test000001.ktest
  sed '1d;$d' stdout | diff -u expected -
}

two_printers() {
  program <<'END'
#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *say(void *text) {
  pthread_mutex_lock(&lock);
  printf("%s", (char *)text);
  pthread_mutex_unlock(&lock);
  return 0;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, say, "second");
  say("first");
  return pthread_join(thread, 0);
}
END
  explores 0
}

write_schedule() { printf '%s\n' 'everypath schedule 1' '0 create' "$@" >out/test000001.schedule; }

test_an_edited_schedule_is_followed() {
  two_printers
  write_schedule '1 run' '1 lock' '1 run' '1 unlock'
  exits 3 "$EVERYPATH" replay out/test000001.ktest
  says secondfirst 'without a prediction'
  write_schedule '0 run' '0 lock' '0 run' '0 unlock'
  exits 3 "$EVERYPATH" replay out/test000001.ktest
  says firstsecond
  explores 0
  refuses 'tests with threads' export out --out exported
}

test_a_schedule_that_does_not_fit_is_refused() {
  two_printers
  write_schedule '1 run' '1 unlock'
  refuses 'step 3 of the schedule, on line 4, is `1 unlock`, but the thread has come to lock' replay out/test000001.ktest
  write_schedule '1 run' '1 lock' '0 run' '0 lock'
  refuses 'step 5 of the schedule, on line 6, is `0 lock`, but the thread would block there' replay out/test000001.ktest
  write_schedule '2 run'
  refuses 'is `2 run`, but the program has not created that thread' replay out/test000001.ktest
  write_schedule '1 walk'
  refuses 'step 2, on line 3, should have an action' replay out/test000001.ktest
  rm out/test000001.schedule
  refuses 'test000001.schedule is missing' replay out/test000001.ktest
}

test_a_spin_on_a_plain_variable_gives_way() {
  program <<'END'
#include <pthread.h>
static volatile int is_set;
static void *set(void *unused) { is_set = 1; return unused; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, set, 0);
  while (!is_set) {}
  return pthread_join(thread, 0);
}
END
  explores 1
  replays --sanitize
  says ': data race'
}

test_a_lone_thread_can_deadlock_and_misuse_a_lock() {
  program <<'END'
#include <pthread.h>
int main(void) {
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (klee_int("again"))
    pthread_mutex_lock(&lock);
  return pthread_mutex_destroy(&lock);
}
END
  explores 1
  replays
  says 'thread 0 stays in lock' EBUSY
}
