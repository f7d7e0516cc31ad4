# shellcheck shell=bash
# shellcheck disable=SC2016 # The backquotes are those of messages.

ARM=(--target thumbv7m-none-eabi)

firmware() { program < <(printf '#include <assert.h>\n#include <string.h>\n' && cat); }

holds() {
  explores 0 "$@"
  summary_has complete
}

fails_with() {
  explores 1 "${@:2}"
  summary_has complete "{bug['kind'] for bug in bugs} == {'$1'}"
}

# Takes an example, the flag that allows its fault, the same without the fault, and other flags.
needs_its_fault() {
  cp "$TESTS/../examples/firmware/$1.c" program.c
  holds "$3" "${@:4}"
  holds -DFIXED "$2" "${@:4}"
  fails_with assertion "$2" "${@:4}"
}

test_a_counter_is_torn_by_an_interrupt() {
  needs_its_fault torn_counter --interrupts=1 --interrupts=0 "${ARM[@]}"
  says 4294967295 'at most 1 interrupt ('
  holds --interrupts 2
}

test_a_uart_fails_at_some_clock_rates() {
  needs_its_fault uart --clock=4MHz..48MHz --clock=36864kHz "${ARM[@]}"
  says 'clock_hertz = '
}

test_flash_fails_at_a_low_voltage() {
  needs_its_fault low_voltage --voltage=1.8V..3.6V --voltage=2.7V..3.6V --target riscv32
}

test_settings_are_torn_by_a_loss_of_power() {
  needs_its_fault settings --power-loss=1 --power-loss=0
  holds -DFIXED --power-loss 2 "${ARM[@]}"
}

test_interrupts_give_the_outcomes_of_a_walk_over_all_states() {
  python3 "$TESTS/firmware/interleavings.py" "$EVERYPATH"
}

test_an_interrupt_comes_only_where_it_makes_a_difference() {
  firmware <<'END'
static int own[50], setting = 3, count;
static void handler(void) { count += setting; }
int main(void) {
  everypath_interrupt(handler, 0, "handler");
  for (int i = 0; i < 50; i++) own[i] = setting;
  return count;
}
END
  holds --interrupts 1
  summary_has 'paths["completed"] == 3'
}

test_a_handler_reaches_what_is_handed_to_it_later() {
  firmware <<'END'
static struct job { int *halves; void (*done)(void); } *job;
static int is_done;
static void finish(void) { is_done = 1; }
static void handler(void) { if (job) assert(job->halves[0] == job->halves[1]), job->done(); }
int main(void) {
  everypath_interrupt(handler, 0, "handler");
  int *halves = calloc(2, sizeof *halves), ones[2] = {1, 1};
  struct job *made = malloc(sizeof *made);
  *made = (struct job){halves, finish};
  job = made;
  CHANGE;
}
END
  holds -DCHANGE=
  fails_with assertion '-DCHANGE=halves[0] = 1, halves[1] = 1'
  fails_with assertion '-DCHANGE=memcpy(halves, ones, sizeof ones)' "${ARM[@]}"
  fails_with assertion '-DCHANGE=memset(halves, 1, sizeof ones)' "${ARM[@]}"
  fails_with assertion '-DCHANGE=is_done = 0; assert(!is_done)'
}

test_an_atomic_change_is_not_interrupted() {
  firmware <<'END'
static int count, fired;
static void handler(void) { count++, fired++; }
int main(void) {
  everypath_interrupt(handler, 0, "handler");
  ADD;
  everypath_mask_all_interrupts(1);
  assert(count == fired + 1);
}
END
  holds '-DADD=__atomic_fetch_add(&count, 1, __ATOMIC_SEQ_CST)' "${ARM[@]}"
  fails_with assertion '-DADD=count++' "${ARM[@]}"
}

test_endless_loops_end() {
  firmware <<'END'
#define PORT (*(volatile unsigned *)0x400)
static volatile int flag;
static void handler(void) { flag = 1; }
static int is_ready(void) { volatile unsigned copy = PORT; return copy & 1; }
int main(void) {
  everypath_map_registers(0x400, 4, "port", 0, 0);
  everypath_interrupt(handler, 0, "handler");
  while (!flag) {}
  while (!is_ready()) {}
  for (int on = 0; PORT & 2; on = !on) PORT = on;
  LAST;
  for (;;) {}
}
END
  holds -DLAST= "${ARM[@]}"
  holds -DLAST=
  fails_with assertion '-DLAST=assert(PORT != 77)'
  says 'port+0x0 = 77'
}

test_a_loop_that_reads_the_time_is_not_idle() {
  firmware <<<'int main(void) { while (everypath_cycles() < 200000) {} assert(0); }'
  fails_with assertion
}

test_a_lost_wake_up_misses_its_deadline() {
  firmware <<'END'
static volatile int has_work;
static void handler(void) { has_work = 1; everypath_set_deadline("work", 1000); }
int main(void) {
  everypath_interrupt(handler, 0, "handler");
  for (;;) {
    everypath_mask_all_interrupts(MASKED);
    if (!has_work) everypath_wait_for_interrupt();
    everypath_mask_all_interrupts(1);
    if (has_work) has_work = 0, everypath_meet_deadline("work");
    everypath_mask_all_interrupts(0);
  }
}
END
  holds -DMASKED=1
  fails_with deadline -DMASKED=0
  says '`work` is due in 1000 microseconds, and this may wait for ever'
}

test_a_deadline_is_missed_by_a_slow_clock() {
  cp "$TESTS/firmware/deadline.c" program.c
  holds --clock 4MHz..8MHz
  fails_with deadline --clock 3MHz..8MHz
  summary_has "bugs[0]['line'] == $(grep -n BUG program.c | cut -d: -f1)"
  holds --clock 3MHz..8MHz --checks assertion
}

test_power_fails_after_each_byte_and_only_storage_lasts() {
  firmware <<'END'
static char stored[4], lost;
int main(void) {
  everypath_persistent(stored, sizeof stored, "stored");
  if (everypath_restarts())
    return assert(!lost && *(int *)everypath_shared("seen", sizeof(int)) == 5), (int)strlen(stored);
  lost = 1, *(int *)everypath_shared("seen", sizeof(int)) = 5;
  memcpy(stored, "abc", 4);
  return 9;
}
END
  holds --power-loss 1
  [[ $("$EVERYPATH" show out | grep -o 'returns [0-9]*' | cut -d' ' -f2 | sort | xargs) == '0 1 2 3 9' ]]
}

test_a_copy_reaches_registers_word_by_word() {
  firmware <<'END'
static uint64_t count_up(size_t offset, size_t size) { static int reads; return 100 * ++reads + offset + size; }
int main(void) {
  uint32_t words[3];
  everypath_map_registers(0xe000e000, 12, "block", count_up, 0);
  memcpy(words, (void *)0xe000e000, sizeof words);
  assert(words[0] == 104 && words[1] == 208 && words[2] == 312);
  return MORE;
}
END
  holds -DMORE=0 "${ARM[@]}"
  fails_with out-of-bounds '-DMORE=*(int *)0xe000e100' "${ARM[@]}"
  explores 3 '-DMORE=!everypath_map_memory(0xe000e008, 16, "second", 0)' "${ARM[@]}"
  says 'a mapped range that overlaps another' second
}

test_a_hook_may_leave_by_longjmp() {
  firmware <<'END'
#include <setjmp.h>
static jmp_buf back;
static int cell, calls;
static void hook(const struct everypath_access *access) { if (++calls == 1) longjmp(back, 1); }
int main(void) {
  everypath_watch(&cell, sizeof cell, EVERYPATH_WRITES, hook, 0);
  if (!setjmp(back)) cell = 1;
  assert(cell == 0);
  cell = 2;
  assert(cell == 2 && calls == 2);
}
END
  holds
}
