# shellcheck shell=bash

# Extracts from a.c. Takes the expected status, the function, and flags.
extracts() { exits "$1" "$EVERYPATH" extract a.c --function "${@:2}"; }

test_max_is_one_conditional() {
  echo 'static int max(int a, int b) { if (a > b) return a; return b; }' >a.c
  extracts 0 max
  says 'int max(int a, int b) {' '    return b < a ? a : b;'
  [[ $(echo ./*) == './a.c ./stderr ./stdout' ]]
}

test_extracted_c_agrees_with_the_original() {
  local flags=(-Wall -Werror -ffp-contract=off -fsanitize=undefined -fno-sanitize-recover=all) words
  cp "$TESTS/cli/extract/functions.c" a.c
  while read -ra words; do
    extracts 0 "${words[@]}" --clang-flag=-ffp-contract=off
    never_says warning
    cp stdout "${words[0]}.c"
    "$CLANG" "${flags[@]}" -c "-D${words[0]}=extracted_${words[0]}" "${words[0]}.c"
  done <<'END'
arithmetic
shifts
wide
tables
structs
buffers --size values=4 --size key=4
floats
rounds --size state=4
END
  (($(wc -c <rounds.c) < 1000000))
  "$CLANG" "${flags[@]}" "$TESTS/cli/extract/compare.c" ./*.o -lm -o compare
  ./compare
}

test_z3_computes_what_a_native_run_does() {
  cat >a.c <<'END'
#include <stdio.h>
int mix(int and, unsigned char *p, _Bool flag) { p[1] += p[0]; return flag ? and / 3 : (and >> 2) ^ p[1]; }
int main(void) {
  for (int i = 0; i < 8; i++) {
    int x = (i - 4) * 123456789;
    unsigned char p[2] = {i * 37, i * 91};
    printf("(push) (assert (and (= in.and #x%08x) (= |in.p[0]| #x%02x) (= |in.p[1]| #x%02x) (= in.flag #b%d)))", x, p[0], p[1], i & 1);
    int result = mix(x, p, i & 1);
    printf("(check-sat) (assert (not (and (= out.result #x%08x) (= |out.p[1]| #x%02x)))) (check-sat) (pop)\n", result, p[1]);
  }
}
END
  "$CLANG" a.c -o native
  extracts 0 mix --size p=2 --format smt2
  { cat stdout && ./native; } | z3 -in | diff - <(printf 'sat\nunsat\n%.0s' {1..8})
}

test_abc_tells_equal_circuits_from_different_ones() {
  cat >a.c <<'END'
unsigned mean(unsigned a, unsigned b) { return ((unsigned long long)a + b) / 2; }
unsigned tricky(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
unsigned naive(unsigned a, unsigned b) { return (a + b) / 2; }
END
  for name in mean tricky naive; do
    "$EVERYPATH" extract a.c --function "$name" --format aiger >"$name.aig"
  done
  exits 0 berkeley-abc -c 'cec mean.aig tricky.aig'
  says 'Networks are equivalent'
  exits 0 berkeley-abc -c 'cec mean.aig naive.aig'
  says 'NOT EQUIVALENT'
}

test_bugs_are_named_and_do_not_stop_it() {
  cat >a.c <<'END'
int ratio(int a, int b) { return a < 0 ? a / b : (a + 1) / b; }
int fails(int a) { return *(volatile int *)0; }
END
  extracts 0 ratio
  says 'a.c:1: division-by-zero' 'a.c:1: signed-overflow'
  { cat stdout && echo 'int main(void) { ratio(1, 0), ratio(INT32_MAX, -1); return ratio(-15, 2) + ratio(13, 2); }'; } >b.c
  "$CLANG" -Wall -Werror -fsanitize=undefined -fno-sanitize-recover=all b.c -o b
  ./b
  extracts 1 fails
  says null-dereference
}

test_what_has_no_term_is_refused() {
  cat >a.c <<'END'
unsigned spin(unsigned long n) {
  while (n != 1)
    n = n & 1 ? 3 * n + 1 : n / 2;
  return 0;
}
int asks(void) { return klee_int("x"); }
int get(int *p) { return *p; }
float half(float x) { return x / 2; }
END
  extracts 3 spin --max-time 1s
  says 'a.c:2' loop
  extracts 3 asks
  says 'no parameter'
  refuses 'pass --size p=N' extract a.c --function get
  refuses 'defines no function' extract a.c --function absent
  refuses floating-point extract a.c --function half --format aiger
}
