# shellcheck shell=bash

# Writes left.c and right.c, with these bodies of main.
programs() {
  local side
  for side in left right; do
    printf '#include <%s.h>\n' everypath fcntl stdio stdlib string sys/stat unistd >"$side.c"
    printf '#line 1\nint main(int argc, char **argv) { %s }\n' "$1" >>"$side.c"
    shift
  done
}

compares() { exits "$1" "$EVERYPATH" equiv left.c right.c --out out "${@:2}"; }

verdict_is() {
  python3 -c 'import json, sys
summary = json.load(open("out/summary.json"))
assert [proof["verdict"] for proof in summary["proofs"]] == [sys.argv[1]], summary
assert [bug["kind"] for bug in summary["bugs"]] == sys.argv[2:], summary
assert summary["complete"] == (not summary["cuts"]), summary' "$@"
}

both_replay() {
  exits 0 "$EVERYPATH" replay out/left
  exits 0 "$EVERYPATH" replay out/right
}

test_output_is_compared_however_it_is_written() {
  local whole='printf("%s %d\n", argv[1], argv[2][0] & 15);'
  local start='for (char *c = argv[1]; *c; c++) putchar(*c); int n = argv[2][0] & 15; fputs("x", stderr);'
  programs "$whole" "$start"' fputs(n > 9 ? " 1" : " ", stdout); putchar(48 + n % 10); puts("");'
  compares 0 --sym-arg 3 --sym-arg 1
  verdict_is proved
  says "standard error"
  programs "$whole" "$start"' fputs(n > 10 ? " 1" : " ", stdout); putchar(48 + n % 10); puts("");'
  compares 1 --sym-arg 3 --sym-arg 1
  verdict_is refuted difference
  says 'output " 10\n"' 'output " 0\n"' "env -i ./left '' "
  both_replay
}

test_a_difference_that_no_branch_shows_is_found() {
  programs 'unsigned x = klee_int("x"); return x * 3 == 0x12345678;' 'klee_int("value"); return 0;'
  compares 1
  says "only the left program" "x = 101806632"
  both_replay
  programs 'return klee_int("x") | 256;' 'return klee_int("x");'
  compares 0
}

test_differences_are_grouped() {
  programs 'for (int i = 0; i < 3; i++) if (getchar() > 99) putchar(65); return 0;' \
    'for (int i = 0, c; i < 3; i++) { if ((c = getchar()) == 7) return 2; if (c > 100) putchar(65); }'
  compares 1 --sym-stdin 3
  says "only the right program" "the output differs" "differ in 2 ways"
  both_replay
}

test_scanf_reads_the_same_standard_input() {
  programs 'int n = 0; scanf("%2d", &n); return n + n;' 'int n = 0; scanf("%2d", &n); return n * 2;'
  compares 0
  programs 'int n = 0; scanf("%2d", &n); return n;' 'int n = 0; scanf("%2x", &n); return n;'
  compares 1
  both_replay
}

test_files_are_compared() {
  local write='FILE *f = fopen("A", "r+"); int c = fgetc(f); rewind(f);'
  programs "$write fputc(c, f); fclose(f);" ''
  compares 0 --sym-files 1 2
  programs "$write"' fputc(c + (c == 113), f); fclose(f);' ''
  compares 1 --sym-files 1 2
  says "the files differ" 'file "A" with "r' 'file "A" with "q'
  programs 'mkdir("a", 0700); mkdir("b", 0700);' 'mkdir("b", 0700); mkdir("a", 0700);'
  compares 0
  programs 'mkdir("a", 0700);' 'mkdir("a", 0750);'
  compares 1
  says "(mode 700)" "(mode 750)"
}

test_a_program_that_ignores_files_leaves_them_alone() {
  echo text >given
  programs '' 'close(open("given", O_RDONLY));'
  compares 0 --mount given
  programs '' 'unlink("given"); _exit(0);'
  compares 1 --mount given
  says 'file "given" with "text\n"' 'no file "given"'
}

test_the_buffer_of_stdout_counts() {
  programs 'printf("a"); write(1, "b", 1);' 'printf("ba");'
  compares 0
  programs 'printf("a"); _exit(0);' 'printf("a");'
  compares 1
  both_replay
  programs 'setlinebuf(stdout); putchar(klee_int("c")); _exit(0);' ''
  compares 3
  says "buffer"
}

test_own_bugs_are_no_differences() {
  programs 'return klee_int("x") * 0;' 'return 0 * (7 / klee_int("x"));'
  compares 1
  verdict_is refuted division-by-zero
  says "the right program, right.c, has a bug of its own"
  exits 0 "$EVERYPATH" replay out/right --sanitize
}

test_hints_hide_no_input() {
  local merged='int x = klee_int("x"), r = 0; klee_open_merge(); if (x == 77) r = 1; klee_close_merge(); return r;'
  local preferring='int x = klee_int("x"); klee_prefer_cex(&x, x == 0); return x == 77;'
  local other
  for other in "$merged" "$preferring"; do
    programs "$other" 'return klee_int("x") * 0;'
    compares 1
    programs 'return klee_int("x") * 0;' "$other"
    compares 1
  done
}

test_what_is_not_compared_is_undecided() {
  programs 'return 0;' 'int unknown(void); if (klee_int("x") == 5) unknown();'
  compares 3
  verdict_is undecided
  says 'right.c:1: unknown function'
  programs 'int x = klee_int("x"); klee_int("y"); return x;' 'klee_int("y"); return klee_int("x");'
  compares 3
  says "different inputs"
  programs 'klee_assume(klee_int("x") == 1);' 'klee_assume(klee_int("x") == 2);'
  compares 3
  says "nothing was compared"
  programs 'return 0;' 'if (klee_int("x") == 5) for (;;) {}'
  compares 3 --max-instructions 1000000
  says "--max-instructions"
}

test_an_endless_path_hides_no_other() {
  programs 'return 0;' 'int x = klee_int("x"); while (x == 0) {} return x == 9;'
  compares 1 --max-instructions 6000000
}

test_many_paths_on_the_right_are_all_compared() {
  programs 'return 0;' 'char b[10]; int n = 0; klee_make_symbolic(b, 10, "b"); for (int i = 0; i < 10; i++) if (b[i]) n++; return n > 10;'
  compares 0
  says "1,024 pairs"
}

test_flags_for_functions_are_refused() {
  programs '' ''
  refuses "--unwind is for two functions" equiv left.c right.c --unwind 3
  refuses "--alloc-may-fail" equiv left.c right.c --alloc-may-fail
}
