# shellcheck shell=bash

test_compile_error_shows_clangs_message() {
  program <<<'int main(void) { return missing; }'
  refuses "use of undeclared identifier 'missing'" run program.c --out out
  [[ ! -e out ]]
}

test_missing_file() {
  refuses 'cannot read absent.c' run absent.c
  refuses 'cannot read absent.ktest' show absent.ktest
  refuses 'cannot read absent' replay absent
  refuses 'is not the folder of a run' show .
}

test_missing_main() {
  program <<<'int helper(void) { return 0; }'
  refuses "does not define \`main\`" run program.c
}

test_broken_bitcode() {
  echo 'int main(void) { return 0; }' >program.c
  "$CLANG" -c -emit-llvm program.c -o whole.bc
  head -c 600 whole.bc >short.bc
  refuses 'short.bc is not valid LLVM code' run short.bc
  echo 'define i32 @main( {' >broken.ll
  refuses 'broken.ll is not valid LLVM code' run broken.ll
}

test_too_new_bitcode() {
  echo 'int main(void) { return 0; }' >program.c
  "$CLANG" -c -emit-llvm program.c -o program.bc
  # The producer's name is in characters of six bits, at no fixed place. This makes it LLVM9x.
  python3 - <<'END'
code = open("program.bc", "rb").read()
head = int.from_bytes(code[:64], "little")
name = sum((26 + ord(letter) - ord("A")) << 6 * at for at, letter in enumerate("LLVM"))
digit = 24 + next(bit for bit in range(400) if head >> bit & 0xFFFFFF == name)
head = head & ~(63 << digit) | (52 + 9) << digit
open("program.bc", "wb").write(head.to_bytes(64, "little") + code[64:])
END
  refuses 'program.bc was made by LLVM 9' run program.bc
}

test_bad_flags() {
  two_paths
  refuses --fast run program.c --fast
  refuses '30s, 5min' run program.c --max-time soon
  refuses '512M' run program.c --max-memory lots
  refuses random-path run program.c --search best
  refuses --jobs run program.c --jobs 0
  refuses kquery run program.c --write smt2,pdf
  refuses FILE run
}

test_unknown_check_lists_the_known_ones() {
  two_paths
  refuses '"leek"' run program.c --checks=-leek
  says out-of-bounds leak unreachable klee
}

test_damaged_test() {
  two_paths
  explores 0
  truncate --size=-2 out/test000001.ktest
  refuses "ends in the middle of an object's bytes" show out/test000001.ktest
  refuses 'test000001.ktest is damaged' replay out/test000001.ktest
  refuses 'test000001.ktest is damaged' replay out
  refuses 'does not begin with "KTEST"' show program.c
}

test_damaged_run() {
  two_paths
  explores 0
  echo 'this is some other file' >out/paths.log
  refuses 'is not a log of paths' show out
  sed -i 's/"format": 1/"format": 99/' out/run.json
  refuses 'it has format 99' show out
}

test_missing_clang() {
  two_paths
  exits 2 env -u EVERYPATH_CLANG PATH="$PWD" "$EVERYPATH" run program.c
  says 'found no clang' 'apt install'
}

test_unsupported_instruction_cuts_its_path_alone() {
  program <<'END'
int main(void) {
  if (klee_int("x") == 7)
    __asm__ volatile("hlt");
  return 0;
}
END
  explores 0
  says 'program.c:3: unsupported' assembly
  summary_has 'not complete' "paths['completed'] == paths['cut'] == 1" "reasons == {'unsupported'}"
}

test_unknown_function_cuts_its_path_alone() {
  program <<'END'
int launch(void);
int main(void) {
  if (klee_int("x") == 7)
    return launch();
  return 0;
}
END
  explores 0
  says "program.c:4: unknown function \`launch\`"
  summary_has 'not complete' "paths['completed'] == 1" 'len(files) == 2' "cuts[0]['line'] == 4"
  exits 0 "$EVERYPATH" replay out
  says '2 tests: 1 as predicted, 1 without a prediction'
}

test_terabyte_allocation() {
  program <<'END'
int main(void) {
  char *block = calloc(1, 1ull << 40);
  if (!block)
    return 1;
  block[1ull << 39] = 1;
  free(block);
  return 0;
}
END
  explores 0 --max-memory=500M
  summary_has complete
}

test_recursion_without_end() {
  program <<<'int main(void) { return main() + 1; }'
  explores 1 --max-memory=1G
  says 'error[stack-overflow]' 'frames in all'
  (($(wc -l <stdout) < 40))
}

test_term_a_million_levels_deep() {
  program <<'END'
int main(void) {
  unsigned x = klee_int("x"), hash = 1;
  for (int i = 0; i < 500000; i++)
    hash = hash * x ^ x;
  return hash;
}
END
  explores 0
  summary_has complete
  exits 0 "$EVERYPATH" show out
  says 'where ...'
  (($(wc -c <stdout) < 100000))
  sed -i 's/return hash;/klee_assume(hash == 0); return 0;/' program.c
  explores 0 --write=kquery,smt2 --max-solver-time=1s
  [[ -s out/test000001.kquery && -s out/test000001.smt2 ]]
}
