# shellcheck shell=bash

# Takes the declarations, the body of a second thread, and what `main` does before and after joining it.
two_threads() {
  program <<END
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
$1
static void *work(void *argument) { $2; return 0; }
int main(void) { pthread_t other; pthread_create(&other, 0, work, 0); $3; pthread_join(other, 0); ${4:-}; return 0; }
END
}

is_clean() {
  explores 0
  summary_has complete
}

finds() {
  explores 1 "${@:2}"
  summary_has complete "{bug['kind'] for bug in bugs} & set('$1'.split())"
}

test_steps_that_commute_are_tried_once() {
  two_threads 'static atomic_int mine, theirs;' 'for (int i = 0; i < 9; i++) theirs++, puts("a")' \
    'for (int i = 0; i < 9; i++) mine++, free(malloc(4)), printf("%d\n", i)'
  is_clean
  summary_has 'paths["completed"] == 1' 'any("print" in line for line in assumes)'
}

test_a_race_needs_bytes_that_can_overlap() {
  two_threads 'static char bytes[4];' 'bytes[klee_range(0, 2, "low")] = 1' 'bytes[klee_range(2, 4, "high")] = 1'
  is_clean
  two_threads 'static char bytes[4];' 'bytes[klee_range(0, 3, "low")] = 1' 'bytes[klee_range(2, 4, "high")] = 1'
  finds data-race
  says 'low = 2' 'high = 2'
}

test_orderings_and_fences_count_for_races() {
  local wait='while (!atomic_load_explicit(&flag, memory_order_relaxed)) {}'
  local set='atomic_store_explicit(&flag, 1, memory_order_relaxed)'
  two_threads 'static atomic_int flag; static int data;' "data = 1; $set" "$wait; assert(data)"
  finds data-race
  summary_has 'any("sequentially consistent" in line for line in assumes)'
  two_threads 'static atomic_int flag; static int data;' "data = 1; atomic_thread_fence(memory_order_release); $set" \
    "$wait; atomic_thread_fence(memory_order_acquire); assert(data)"
  is_clean
}

test_the_end_of_an_object_races() {
  two_threads 'static _Atomic(int *) shared;' 'int *seen = shared; if (seen) assert(*seen == 1)' \
    'int size = 2; { int array[size]; array[0] = 1; shared = array; shared = 0; }'
  finds 'data-race use-after-return'
  two_threads 'static pthread_mutex_t lock; static pthread_cond_t *changed; static int done;
    __attribute__((constructor)) static void make(void) { changed = calloc(1, sizeof *changed); }' \
    'pthread_mutex_lock(&lock); done = 1; pthread_mutex_unlock(&lock); pthread_cond_signal(changed)' \
    'pthread_mutex_lock(&lock); int is_done = done; pthread_mutex_unlock(&lock); if (is_done) free(changed)'
  finds 'data-race use-after-free'
}

test_loops_that_get_somewhere_are_no_deadlock() {
  two_threads '' 'int number; char word[9]; sscanf("     12     abcdef", "%d %8s", &number, word)' \
    'time_t end = time(0) + 3; while (time(0) < end) sleep(1)'
  is_clean
  two_threads '' 'fclose(fopen("ready", "w"))' 'while (access("ready", F_OK)) usleep(1000)'
  is_clean
  two_threads 'static atomic_int flag;' 'flag = 1' 'time_t end = time(0) + 2; while (!flag) assert(time(0) < end), sleep(1)'
  finds assertion
  two_threads 'static atomic_int flag;' 'flag = 1' 'while (flag != 2) {}'
  finds deadlock
}

test_locks_are_not_misused() {
  two_threads 'static pthread_mutex_t lock;' 'pthread_mutex_unlock(&lock)' ''
  finds bad-call
  two_threads 'static pthread_mutex_t lock;' 'pthread_mutex_lock(&lock)' '' 'pthread_mutex_destroy(&lock)'
  finds bad-call
  two_threads '' '' '' 'pthread_join(other, 0)'
  finds bad-call
  program <<<$'#include <pthread.h>\nint main(void) { static pthread_mutex_t lock; for (;;) pthread_mutex_lock(&lock); }'
  finds deadlock
}

test_the_thread_that_opens_a_barrier_may_free_it() {
  two_threads 'static pthread_barrier_t *gate;
    __attribute__((constructor)) static void make(void) { pthread_barrier_init(gate = malloc(sizeof *gate), 0, 2); }
    static void pass(void) { if (pthread_barrier_wait(gate)) pthread_barrier_destroy(gate), free(gate); }' 'pass()' 'pass()'
  is_clean
  summary_has 'paths["completed"] == 2'
}

test_each_thread_has_its_own_state() {
  two_threads 'static _Thread_local int own = 5; static int calls; static void count(int signal) { calls++; }' \
    'sigset_t all; sigfillset(&all); pthread_sigmask(SIG_BLOCK, &all, 0); assert(own++ == 5)' 'own = 9' \
    'signal(SIGUSR1, count); raise(SIGUSR1); assert(own == 9 && calls == 1)'
  is_clean
}

test_either_thread_may_exit_first() {
  two_threads '' '_exit(3)' '_exit(4)'
  is_clean
  "$EVERYPATH" show out >stdout
  says 'returns 3' 'returns 4'
}

test_calls_on_one_file_are_tried_in_both_orders() {
  two_threads 'static int file; __attribute__((constructor)) static void open_it(void) { file = fileno(fopen("log", "w")); }' \
    'close(file)' 'assert(write(file, "x", 1) == 1)'
  finds assertion
}

test_bounds_and_limits_are_stated() {
  two_threads 'static atomic_int count;' 'count = count + 1' 'count = count + 1' 'assert(count == 2)'
  explores 0 --max-preemptions 0
  summary_has 'not complete' 'reasons == {"preemption-limit"}'
  explores 1 --max-preemptions 1
  exits 1 "$EVERYPATH" verify program.c --out out
  two_threads '' '' 'for (;;) pthread_create(&other, 0, work, 0)'
  explores 3
  says 'more than 64 threads'
  two_threads 'static int ends[2];' 'char byte; read(ends[0], &byte, 1)' '' ''
  sed -i 's/pthread_t other;/pipe(ends); &/' program.c
  explores 3
  says 'reading a pipe in a program with threads'
}
