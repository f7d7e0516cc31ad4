# shellcheck shell=bash disable=SC2016

# Learns into the folder out. Takes the expected status, and the rest of the command line.
learns() {
  exits "$1" "$EVERYPATH" grammar --out out --max-time 10min --max-instructions "${INSTRUCTIONS:-60000000}" "${@:2}"
}

is_accurate() { python3 -B "$TESTS/grammar/accuracy.py" "$1" out/grammar.json; }

generates_arithmetic() {
  "$CLANG" "$TESTS/grammar/arithmetic.c" -o native
  exits 0 "$EVERYPATH" grammar "$1" --generate 30 --out inputs
  local input
  for input in inputs/input0000{01..30}; do ./native <"$input"; done
  (($(cksum inputs/* | cut -d' ' -f1 | sort -u | wc -l) > 15))
}

test_json_from_a_file() {
  learns 0 "$TESTS/grammar/json.c" -- @@
  says 'lexer     scan'
  grep -q '^value ::=' out/grammar.ebnf
  grep -qxF '"null"' out/tokens.dict
  is_accurate json
  replays
}

test_arithmetic_whose_tokens_are_read_first() {
  learns 0 "$TESTS/grammar/arithmetic.c"
  says 'lexer     read_token'
  is_accurate arithmetic
  exits 0 "$EVERYPATH" report out
  grep -q 'start ::=' out/report.html
  generates_arithmetic out/grammar.json
}

test_a_stored_grammar_is_read() { generates_arithmetic "$TESTS/grammar/arithmetic.json"; }

test_names_behind_a_hash_are_called() {
  INSTRUCTIONS=30000000 learns 1 "$TESTS/grammar/library.c"
  summary_has '[bug["kind"] for bug in bugs] == ["abort"]'
  grep -qE '^text \. show \( "%Q[^"]*" , [0-9]+ \)' out/corpus/*
  replays
}

test_bytes_are_explored_as_by_run() {
  program <<<'int main(void) { if (getchar() == 40 && getchar() == 41) abort(); }'
  learns 1 program.c --mode bytes
  summary_has 'complete' 'len(files) == 3' '[bug["kind"] for bug in bugs] == ["abort"]'
  [[ ! -e out/grammar.json && ! -e out/tokens.dict ]]
  replays
}

test_lists_without_a_lexer() {
  learns 0 "$TESTS/grammar/lists.c" --max-len 128
  says 'lexer     none'
  is_accurate lists
}

test_statements_from_bison_and_flex() {
  bison --header=statements.h -o statements.c "$TESTS/grammar/statements.y"
  flex -o lexer.c "$TESTS/grammar/statements.l"
  INSTRUCTIONS=150000000 learns 0 statements.c lexer.c
  says 'lexer     yylex'
  is_accurate statements
}

# The bug needs two nested pairs of brackets, and a number that only the solver finds.
deep_bug() {
  program <<'END'
#include <ctype.h>
static unsigned value;
static int token, depth;
int next(void) {
  int byte;
  while ((byte = getchar()) == ' ') {}
  if (!isdigit(byte)) return byte;
  for (value = 0; isdigit(byte); byte = getchar()) value = 10 * value + byte - '0';
  ungetc(byte, stdin);
  return 256;
}
static void refuse(void) { puts("refused"); exit(REFUSAL); }
static void item(void) {
  if (token == '(') {
    depth++, token = next(), item(), depth--;
    if (token != ')') refuse();
  } else if (token != 256) {
    refuse();
  } else if (depth == 2 && 3 * value == 1221) {
    abort();
  }
  token = next();
}
int main(void) { token = next(), item(); if (token != EOF) refuse(); }
END
}

test_values_stay_symbolic_in_each_mode() {
  deep_bug
  local mode
  for mode in tokens ordered grammar; do
    INSTRUCTIONS=10000000 learns 1 program.c -DREFUSAL=1 --mode $mode
    summary_has 'not complete' '[bug["kind"] for bug in bugs] == ["abort"]'
    grep -qE '^\( ?\( ?0*407' out/corpus/*
    [[ $mode == grammar || ! -e out/grammar.json ]]
  done
  replays
}

test_other_rules_of_validity() {
  deep_bug
  local INSTRUCTIONS=10000000
  learns 0 program.c -DREFUSAL=0 --checks=-abort
  says 'accepted every text'
  local rule
  for rule in lacks=refused avoids=refuse; do
    learns 0 program.c -DREFUSAL=0 --checks=-abort --valid $rule
    grep -qF '"(" item ")"' out/grammar.ebnf
  done
  learns 3 program.c -DREFUSAL=1 --valid exit=9 --checks=-abort --mode grammar
  says 'accepted no text'
  INSTRUCTIONS=20000 learns 3 program.c -DREFUSAL=1
  says 'no text got a verdict'
}

test_samples_and_a_grammar_are_followed() {
  program <<'END'
int main(void) {
  unsigned long hash = 0;
  for (int byte; (byte = getchar()) != EOF;) hash = (hash ^ hash >> 7) * 1000003 + byte;
  if (hash == WANTED) abort();
  return 1;
}
END
  local wanted
  wanted=$(python3 -c 'import functools as f; print(f.reduce(lambda h, b: ((h ^ h >> 7) * 1000003 + b) % 2**64, b"open sesame", 0))')
  mkdir samples
  printf 'open sesame' >samples/one
  local INSTRUCTIONS=300000
  learns 1 program.c -DWANTED="${wanted}u" --seed-dir samples
  printf '\xef\xbb\xbf{"<start>": ["open <what>"],\r\n"<what>": ["sesame", ["wide", {}]]}' >known.json
  learns 1 program.c -DWANTED="${wanted}u" --grammar known.json
}

test_bad_input_is_refused() {
  deep_bug
  refuses 'no function `lex`; these look at the text: next' grammar program.c -DREFUSAL=1 --lexer lex
  refuses '`refuse` does not look at the text' grammar program.c -DREFUSAL=1 --lexer refuse
  refuses 'the budget ran out' grammar program.c -DREFUSAL=1 --lexer next --max-instructions 20000
  refuses 'no such function' grammar program.c -DREFUSAL=1 --valid calls=missing
  echo '{"<start>": ["<a>"], "<a>": ["(<b>)"]}' >broken.json
  refuses 'the rule <a> uses <b>' grammar program.c --grammar broken.json
  echo '{"<start>": ["<a>"], "<a>": ["(<a>)"]}' >broken.json
  refuses 'the rule <a> never ends' grammar broken.json --generate 1
  echo '{"<start>": "a"}' >broken.json
  refuses 'the rule <start> must be a list' grammar broken.json --generate 1
  program <<<'int main(void) { return 0; }'
  refuses 'without reading a text' grammar program.c
}
