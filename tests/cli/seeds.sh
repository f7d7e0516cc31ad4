# shellcheck shell=bash

# Writes a program whose bug lies behind a hash that no solver inverts. Takes the code that fills `input`.
behind_a_hash() {
  program <<END
static unsigned long long hash(const unsigned char *input) {
  unsigned long long value = 1;
  for (int round = 0; round < 48; round++)
    value = ((value ^ value >> 29) + input[round % 7]) * 0x9e3779b97f4a7c15;
  return value;
}
static void check(const unsigned char *input) {
  if (hash(input) == hash((const unsigned char *)"sesame!") && input[7] == 'x')
    abort();
}
$1
END
}

finds_the_bug_from() { explores 1 --seed-dir "$@" --max-solver-time=300ms --jobs=1; }

test_ktest_seeds_and_bad_ones() {
  behind_a_hash 'int main(void) { unsigned char input[8]; klee_make_symbolic(input, 8, "input"); check(input); }'
  explores 0 --max-solver-time=300ms
  mkdir seeds
  write_test seeds/good.ktest '["p"]' '[("input", b"sesame!?")]'
  write_test seeds/short.ktest '["p"]' '[("input", b"abc")]'
  echo KTEST >seeds/damaged.ktest
  truncate -s 33M seeds/huge.ktest
  finds_the_bug_from seeds
  says '"sesame!x"' 'short.ktest is not followed: it has 3 bytes' 'damaged.ktest is not followed' 'huge.ktest is not followed'
  refuses 'cannot read the seeds' run program.c --seed-dir absent
}

test_raw_seed_is_the_only_object() {
  behind_a_hash 'int main(void) { unsigned char input[8]; klee_make_symbolic(input, 8, "input"); check(input); }'
  mkdir seeds && printf 'sesame!' >seeds/short && printf 123456789 >seeds/long
  finds_the_bug_from seeds
  says 'long is not followed: it has 9 bytes, and' 'takes 8'
}

test_seed_is_standard_input() {
  behind_a_hash 'int main(void) { unsigned char input[8]; fread(input, 1, 8, stdin); check(input); }'
  mkdir seeds theirs && printf 'sesame!' >seeds/one
  finds_the_bug_from seeds
  finds_the_bug_from seeds --sym-arg 2 --sym-stdin 20
  write_test theirs/test.ktest '["p", "-sym-arg", "1", "-sym-stdin", "8"]' \
    '[("arg00", b"ab"), ("stdin", b"sesame!?"), ("stdin-stat", stat(0o100644)), ("model_version", b"\1\0\0\0")]'
  finds_the_bug_from theirs --sym-arg 1 --sym-stdin 8
}

test_corpus_goes_in_and_out() {
  behind_a_hash 'int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) { if (size == 8) check(data); return 0; }'
  mkdir seeds && printf 'sesame!?' >seeds/one && printf 0123456789 >seeds/long
  finds_the_bug_from seeds --max-len 9
  says 'long is not followed: it has 10 bytes, and --max-len allows 9'
  grep -qxF 'sesame!x' out/corpus/*
  summary_has "len(files) == $(find out/corpus -type f | wc -l)"
  finds_the_bug_from out/corpus --max-len 9
  touch out/corpus/mine
  refuses corpus/mine run program.c --out out
}
