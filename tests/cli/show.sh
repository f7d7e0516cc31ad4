# shellcheck shell=bash

test_paths_as_conditions_and_results() {
  sed 's/pick(x, y) & 1/pick(x, y)/' "$TESTS/paths/slides.c" >program.c
  explores 0
  shows_paths <<'END'
x > y && x != 4  →  returns x ^ y
x > y && x == 4  →  returns x
x <= y && y != 4  →  returns x ^ y
x <= y && y == 4  →  returns x
END
}

test_conditions_use_the_programs_names() {
  program <<'END'
enum colour { RED, GREEN };
struct shape { short sides[3]; char tag; enum colour colour; unsigned small : 3; int tilt : 4; double area; };
int main(void) {
  struct shape s[2];
  klee_make_symbolic(s, sizeof s, "s");
  if (s[1].sides[2] < -5 && s[0].tag == 'q' && s[1].colour == GREEN && s[0].small == 5 && s[0].tilt < -2 && s[1].area > 1.5)
    return 1;
  klee_silent_exit(0);
}
END
  explores 0
  shows_paths <<'END'
s[1].sides[2] < -5 && s[0].tag == 'q' && s[1].colour == GREEN && s[0].small == 5 && s[0].tilt < -2 && s[1].area > 1.5  →  returns 1
END
}

test_implied_conditions_are_left_out() {
  program <<'END'
int main(void) {
  int n = klee_int("n"), steps = 0;
  while (steps < 3 && steps < n)
    steps++;
  return steps;
}
END
  explores 0
  shows_paths <<'END'
n <= 0  →  returns 0
n > 0 && n <= 1  →  returns 1
n > 1 && n <= 2  →  returns 2
n > 2  →  returns 3
END
}

test_bugs_and_cuts_are_results() {
  program <<'END'
int launch(void);
int main(void) {
  int n = klee_int("n");
  if (n == 9)
    launch();
  return 100 / n;
}
END
  explores 1
  shows_paths <<'END'
n == 9  →  cut at program.c:5: unknown function `launch` (pass the file that defines it)
n == 0  →  division-by-zero at program.c:6
n != 9 && n != 0  →  returns 100 / n
END
}

test_inputs_by_name_and_type() {
  program <<'END'
#include <string.h>
#define INPUT(variable) do { \
    unsigned char wanted[sizeof variable]; \
    memcpy(wanted, &variable, sizeof variable); \
    klee_make_symbolic(&variable, sizeof variable, #variable); \
    for (size_t i = 0; i < sizeof variable; i++) \
      klee_assume(((unsigned char *)&variable)[i] == wanted[i]); \
  } while (0)
int a[3] = {3, -1, 7}, grid[2][2] = {{1, 2}, {3, 4}}, sparse[100] = {5};
char text[8] = "a\"\n\001b";
unsigned char bytes[2] = {1, 200};
struct { enum { OFF, ON } mode; int bits : 3; _Bool flag; char letter; void *next; } s = {ON, -2, 1, 'x', 0};
struct { int skipped; short part[2]; } whole = {1, {-3, 4}};
float ratio = 0.1f;
long double huge = -2.5L;
int main(void) {
  INPUT(a); INPUT(grid); INPUT(sparse); INPUT(text); INPUT(bytes); INPUT(s); INPUT(whole.part);
  INPUT(ratio); INPUT(huge);
  printf("a[2] is %d\n", a[2]);
  return 3;
}
END
  explores 0
  exits 0 "$EVERYPATH" show out/test000001.ktest
  says 'ending: exits with status 3' '  a[2] is 7'
  head -9 stdout | diff -u - <(
    cat <<'END'
a = {3, -1, 7}
grid = {{1, 2}, {3, 4}}
sparse = {5, 0 /* and 98 more zeros */}
text = "a\"\n\001b"
bytes = {1, 200}
s = {.mode = ON, .bits = -2, .flag = true, .letter = 'x', .next = NULL}
whole.part = {-3, 4}
ratio = 0.1f
huge = -2.5L
END
  )
}

test_bare_test() {
  cp "$TESTS/bugs/early_return_leak.c" program.c
  explores 1 --tests=bugs
  mv out/test000001.ktest .
  exits 0 "$EVERYPATH" show test000001.ktest
  says 'request = 1234'
  refuses 'no run' show test000001.ktest --stdout
  refuses 'not in the folder of a run' replay test000001.ktest
}

test_stdout_is_exact() {
  program <<<'int main(void) { fwrite("\0\377\r", 1, 3, stdout); fputs("not this", stderr); }'
  explores 0
  "$EVERYPATH" show out/test000001.ktest --stdout | cmp - <(printf '\0\377\r')
}
