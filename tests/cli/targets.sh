# shellcheck shell=bash
# shellcheck disable=SC2016 # The backquotes are those of messages.
# --target.

ARM=--target=thumbv7m-none-eabi
RISCV=--target=riscv32

prints_as_the_host_does() {
  cp "$TESTS/cli/targets/portable.c" program.c
  "$CLANG" program.c -lm -o native
  ./native >expected
  local level
  for level in -O0 -O2; do
    explores 0 "$1" $level
    never_says warning
    summary_has complete 'paths["completed"] == 1'
    "$EVERYPATH" show --stdout out/test000001.ktest | diff expected -
  done
}

test_arm_prints_as_the_host_does() {
  prints_as_the_host_does $ARM
}

test_riscv_prints_as_the_host_does() {
  prints_as_the_host_does $RISCV
}

test_types_and_features_are_those_of_the_target() {
  program <<'END'
_Static_assert(sizeof(long) == 4 && sizeof(void *) == 4 && (char)-1 > 0, "");
#if defined __riscv && (!defined __riscv_mul || defined __riscv_atomic)
#error
#endif
int main(void) { long size = klee_int("size"); return size * 4096 > 0; }
END
  explores 1 $ARM --clang-flag=-fshort-enums --clang-flag=-fshort-wchar
  says overflow
  explores 1 --target riscv32imc-unknown-none-elf
  says overflow
}

test_assembly_masks_interrupts_and_waits_for_them() {
  cp "$TESTS/cli/targets/masks.c" program.c
  for target in $ARM $RISCV; do
    explores 1 "$target"
    says 'the end is reached'
    never_says warning
    summary_has complete 'len(bugs) == 1'
  done
}

test_a_breakpoint_is_a_bug_and_unknown_assembly_cuts_the_path() {
  program <<'END'
__attribute__((naked)) void switch_tasks(void) { __asm volatile("nop"); }
int main(void) {
  switch (klee_range(0, 4, "way")) {
  case 0: __asm volatile(TRAP); break;
  case 1: __asm volatile(UNKNOWN :: "r"(8)); break;
  case 2: switch_tasks();
  }
}
END
  explores 1 $ARM -D 'TRAP="bkpt #1"' -D 'UNKNOWN="msr basepri, %0"'
  says 'a naked function' 'inline assembly `msr`' 'program.c:4'
  explores 1 $RISCV -D 'TRAP="ebreak"' -D 'UNKNOWN="csrc mie, %0"'
  says 'a naked function' 'inline assembly `csrc`' 'program.c:4'
}

test_headers_of_the_user_come_first() {
  mkdir -p 'my root/include'
  cat >'my root/include/assert.h' <<'END'
void __assert_func(const char *, int, const char *, const char *);
#define assert(e) ((e) ? (void)0 : __assert_func(__FILE__, __LINE__, __func__, "theirs: " #e))
END
  program <<<$'#include <assert.h>\nint main(void) { assert(klee_int("x") != 3); }'
  explores 1 $ARM
  says 'error[assertion]' '`klee_int("x") != 3` is false' program.c:2
  explores 1 $ARM '--clang-flag=--sysroot=my root'
  says 'theirs: '
  explores 0 $ARM -DNDEBUG
}

test_unknown_targets_and_code_for_others_are_refused() {
  two_paths
  for target in '' pdp11 riscv64 thumbv9z-none-eabi thumbebv7m-none-eabi arm-linux-gnueabihf x86_64-pc-windows-msvc; do
    refuses 'expected 32-bit Arm or RISC-V' run program.c --target "$target"
  done
  "$CLANG" -c -emit-llvm -I "$TESTS/../runtime/include" program.c
  refuses 'and --target is thumbv7m-none-eabi' run program.bc $ARM
}
