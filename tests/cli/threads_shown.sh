# shellcheck shell=bash disable=SC2016

threaded() { { printf '#include <assert.h>\n#include <pthread.h>\n#include <stdatomic.h>\n#line 1\n' && cat; } | program; }

shows_the_bug() {
  exits 0 "$EVERYPATH" show "out/$(python3 -c 'import json; print(json.load(open("out/summary.json"))["bugs"][0]["test"])')"
}

# Compares the schedule that was last shown with standard input.
draws() {
  sed -n '/^schedule:/,/^$/p' stdout | sed '1d;/^$/d' >drawn
  diff -u - drawn
}

# The write is not its thread's last turn.
relaxed_flag() {
  threaded <<'END'
static int data;
static atomic_int ready;
static void store(void) { data = 1; }
static int load(void) { return data; }
static void *producer(void *unused) {
  store();
  atomic_store_explicit(&ready, 1, memory_order_relaxed);
  return 0;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, producer, 0);
  int seen = atomic_load(&ready) ? load() : 0;
  pthread_join(other, 0);
  return seen;
}
END
}

test_a_race_has_both_accesses_and_both_stacks() {
  relaxed_flag
  explores 1
  says '= thread 1: store at program.c:3' 'producer at program.c:6' '= thread 0: load at program.c:4' \
    'a write in thread 1' '= schedule: thread 0 → 1 → 0' 'drawn by: everypath show out/test'
  never_says '= stack'
  shows_the_bug
  draws <<'END'
  thread 0      thread 1
  create thread 1                     program.c:12
! |             data-race: a write    program.c:3
  |             atomic write `ready`  program.c:7
  atomic read `ready`                 program.c:13
! data-race: a read                   program.c:4
END
}

test_a_deadlock_has_each_waiting_thread() {
  threaded <<'END'
static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static void *both(void *first) {
  pthread_mutex_lock(&locks[first != 0]);
  pthread_mutex_lock(&locks[first == 0]);
  pthread_mutex_unlock(&locks[0]);
  pthread_mutex_unlock(&locks[1]);
  return 0;
}
int main(void) {
  pthread_t one, two;
  pthread_create(&one, 0, both, 0);
  pthread_create(&two, 0, both, &two);
  pthread_join(one, 0);
  return pthread_join(two, 0);
}
END
  explores 1
  says 'thread 1 waits here; thread 2 waits here' 'thread 2 took `locks[1]` here; thread 1 took `locks[0]` here' \
    '= thread 0: pthread_join' '= thread 1: pthread_mutex_lock' '= thread 2: pthread_mutex_lock'
  shows_the_bug
  draws <<'END'
  thread 0      thread 1      thread 2
  create thread 1                                                                   program.c:11
  create thread 2                                                                   program.c:12
  |             lock `locks[0]`                                                     program.c:3
  |             |             lock `locks[1]`                                       program.c:3
! |             deadlock: waits for `locks[1]`, which thread 2 holds                program.c:4
! |             |             deadlock: waits for `locks[0]`, which thread 1 holds  program.c:4
! deadlock: waits for thread 1 to end                                               program.c:13
END
}

test_missed_operations_are_marked_and_listed_paths_differ() {
  threaded <<'END'
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;
static void *setter(void *unused) {
  if (pthread_mutex_trylock(&lock))
    pthread_mutex_lock(&lock);
  ready = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return 0;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, setter, 0);
  pthread_mutex_lock(&lock);
  if (!ready)
    pthread_cond_wait(&changed, &lock);
  assert(ready);
  pthread_mutex_unlock(&lock);
  return pthread_join(other, 0);
}
END
  explores 1 --jobs 1
  local test
  for test in out/*.ktest; do "$EVERYPATH" show "$test"; done >all
  grep -E '^~ \| +lock `lock` \(fails\) +program.c:5$' all
  grep -E '^~ wake-up `changed` \(spurious or timed out\) +program.c:17$' all
  grep -E '^! assertion +program.c:18$' all
  grep -E '^  join thread 1 +program.c:20$' all
  exits 0 "$EVERYPATH" show out
  grep '^ *schedule ' stdout | sort >schedules
  (($(wc -l <schedules) == $(grep -c '  →  ' stdout) && $(wc -l <schedules) > 4))
  [[ -z $(uniq -d schedules) ]]
}

test_a_long_schedule_of_many_threads_keeps_its_race() {
  cp "$TESTS/page/relay.c" program.c
  explores 1
  shows_the_bug
  says 'rows left out' '! thread 0   data-race: a read' '! thread 8   data-race: a write'
  (($(wc -l <stdout) < 2100))
}

test_sarif_has_a_flow_and_a_stack_for_each_thread() {
  relaxed_flag
  explores 1
  "$EVERYPATH" report out --format sarif >out.sarif
  local schema="${CARGO_HOME:-$HOME/.cargo}/registry/src/*/serde-sarif-0.8.0/src/schema.json"
  compgen -G "$schema" >/dev/null || cargo info serde-sarif@0.8.0
  jsonschema --instance out.sarif "$(compgen -G "$schema" | sed -n 1p)"
  python3 - <<'END'
import json
(result,) = json.load(open("out.sarif"))["runs"][0]["results"]
line = lambda step: step["location"]["physicalLocation"]["region"]["startLine"]
flows = result["codeFlows"][0]["threadFlows"]
steps = sorted((step["executionOrder"], flow["id"], line(step)) for flow in flows for step in flow["locations"])
assert [step[1:] for step in steps] == [("thread 0", 12), ("thread 1", 3), ("thread 1", 7), ("thread 0", 13), ("thread 0", 4)], steps
stacks = {stack["message"]["text"]: line(stack["frames"][0]) for stack in result["stacks"]}
assert stacks == {"thread 1": 3, "thread 0": 4}, stacks
END
}
