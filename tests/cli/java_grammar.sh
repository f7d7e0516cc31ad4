# shellcheck shell=bash
# shellcheck disable=SC2016 # A nested class has a dollar in its name.

compile() { javac -J-XX:TieredStopAtLevel=1 -g -d classes "$TESTS/java/grammar/$1.java"; }

# Takes how the lexer gives its kinds, the lexer's name, and flags.
learns_lists() {
  rm -rf out
  exits 1 "$EVERYPATH" grammar classes/Lists.class --out out --max-time 10min --max-instructions 30000000 "${@:3}" -- "$1"
  says "lexer     $2" 'a deep negation'
  grep -qx 'start ::= item' out/grammar.ebnf
  grep -qF '"not"' out/grammar.ebnf
  grep -qF '","' out/grammar.ebnf
}

test_a_kind_is_a_result_or_a_static() {
  compile Lists
  learns_lists result 'Lists$ByResult.lex' --lexer ByResult.lex
  learns_lists static 'Lists$ByStatic.next' --lexer 'Lists$ByStatic.next'
  replays
}

test_a_kind_is_an_enum_or_a_text() {
  compile Lists
  learns_lists result Lists.scan
  learns_lists enum 'Lists$ByEnum.next' --lexer ByEnum.next
  learns_lists text 'Lists$ByText.lex'
}

test_standard_input_is_empty_a_file_or_symbolic() {
  cat >Main.java <<'END'
import java.io.*;
class Main {
    public static void main(String[] arguments) throws IOException {
        if (System.in.read() == 'x' && everypath.Everypath.anyInt("number") == 7) {
            System.out.println(arguments.length + new BufferedReader(new InputStreamReader(System.in)).readLine());
        } else {
            System.out.println(System.in.readAllBytes().length);
        }
    }
}
END
  exits 0 "$EVERYPATH" run Main.java --out empty
  says 'standard input is empty' '1 completed'
  printf 'x\303\251\nrest' >text
  exits 0 "$EVERYPATH" run Main.java --out out --stdin text
  says '2 completed'
  replays
  rm -r out
  exits 0 "$EVERYPATH" run Main.java --out out --sym-stdin 2 --require complete -- word
  [[ $(test_shape out/test000001.ktest | tail -1) == 'stdin:2 stdin_stat:144'* ]]
  replays
  exits 0 "$EVERYPATH" show out/test000001.ktest
  says 'args = {"word"}' 'System.in = "'
  refuses 'only --sym-stdin applies to Java' run Main.java --sym-arg 2
}

test_reflection_answers_as_the_jvm_does() {
  local names=('Members$Sample' +Members java.lang.{String,System,Math,Throwable,Runnable,Missing} +java.lang.Long a int)
  compile Members
  exits 0 "$EVERYPATH" run classes/Members.class --out out --require complete -- "${names[@]}"
  "$EVERYPATH" show out/test000001.ktest --stdout >predicted
  java -XX:TieredStopAtLevel=1 -cp classes Members "${names[@]}" | diff - predicted
}

test_reflection_cuts_where_it_does_not_know() {
  compile Members
  exits 3 "$EVERYPATH" run classes/Members.class --out other-module -- java.sql.Date
  says 'finding java.sql.Date'
  exits 3 "$EVERYPATH" run classes/Members.class --out initialiser -- '+Members$Initialised'
  says 'initialising Members$Initialised'
}
