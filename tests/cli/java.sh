# shellcheck shell=bash
# shellcheck disable=SC2016 # The backquotes are those of messages.

JUNIT='/usr/share/java/junit-jupiter-api.jar:/usr/share/java/junit-jupiter-engine.jar'
JUNIT+=$(printf ':/usr/share/java/%s.jar' junit-platform-{commons,console,engine,launcher,reporting} opentest4j \
  apiguardian-api picocli opentest4j-reporting-{events,schema})

# Compiles these files into the folder classes.
compile() {
  [[ -e sdk ]] || "$EVERYPATH" sdk sdk >/dev/null
  javac -J-XX:TieredStopAtLevel=1 -g -nowarn -cp "$JUNIT" -sourcepath sdk/java -d classes "$@"
}

# Sets ENTRIES to the public methods of a source, of which there must be some.
find_entries() {
  ENTRIES=$(grep -oP 'public static (synchronized )?void \K\w+(?=\(\))' "$1")
}

# Writes Main.java around these statements.
main_is() { printf 'import everypath.Everypath;\nclass Main { public static void main(String[] args) throws Exception { %s } }\n' "$1" >Main.java; }

# Takes the expected status, and flags.
runs_main() { exits "$1" "$EVERYPATH" run Main.java --out out "${@:2}"; }

# Each entry of the class is complete and clean, and each of its tests does on the JVM what was predicted.
agrees_with_the_jvm() {
  local entry
  compile "$TESTS/java/$1.java"
  find_entries "$TESTS/java/$1.java"
  for entry in $ENTRIES; do
    exits 0 "$EVERYPATH" run "classes/$1.class" --entry "$entry" --out out --require complete --jobs 1
    replays --jobs 1
    summary_has "'\"agree\":%d,' % len(files) in open('stdout').read()"
  done
}

# Compiles the exported tests with these files, and runs them.
junit() {
  compile "${@:2}" everypath-tests/*Test.java
  exits "$1" java -XX:TieredStopAtLevel=1 -ea -cp "$JUNIT" org.junit.platform.console.ConsoleLauncher -cp classes --scan-classpath --details=summary
}

test_the_language_runs_as_on_the_jvm() {
  agrees_with_the_jvm Language
}

test_the_class_library_runs_as_on_the_jvm() {
  agrees_with_the_jvm Library
}

test_random_methods_run_as_on_the_jvm() {
  local entry
  python3 "$TESTS/java/generate.py" >Random.java
  compile Random.java
  find_entries Random.java
  for entry in $ENTRIES; do
    exits 0 "$EVERYPATH" run classes/Random.class --entry "$entry" --out out --jobs 1 --max-paths 4 --max-solver-time 100ms
    replays --jobs 1
    never_says '"agree":0'
  done
}

test_ports_have_the_paths_of_their_originals() {
  local pair
  compile "$TESTS"/java/paths/*.java
  for pair in Calculator:calculator HashTable:hash_table InsertionSort:insertion_sort SearchTree:search_tree Sieve:sieve; do
    exits 0 "$EVERYPATH" run "classes/${pair%:*}.class" --out out --tests none
    summary_has complete "paths['completed'] == __import__('json').load(open('$TESTS/paths/expected.json'))['${pair#*:}']['paths']"
  done
  exits 0 "$EVERYPATH" deepest classes/InsertionSort.class --out out
  summary_has 'most_constrained["constraints"] == 15'
}

test_each_bug_is_on_its_line_and_the_jvm_confirms_it() {
  local entry found=()
  cp "$TESTS/java/Bugs.java" . && compile Bugs.java
  find_entries Bugs.java
  for entry in $ENTRIES; do
    exits 1 "$EVERYPATH" run classes/Bugs.class --entry "Bugs.$entry" --out out
    cat stdout >>reports
    found+=("$(python3 -c 'import json; [bug] = json.load(open("out/summary.json"))["bugs"]; print(bug["line"], bug["kind"])')")
    replays
    says '"confirmed":1'
  done
  diff <(printf '%s\n' "${found[@]}") <(grep -n BUG: Bugs.java | sed 's/:.*BUG://')
  cp reports stdout
  says 'java.lang.ArrayIndexOutOfBoundsException: Index 4 out of bounds for length 4' 'index = 4' 'table[anyInt' \
    'java.lang.AssertionError: abs of -2147483648' 'java.lang.String.charAt at java/lang/String.java:' 'text = ""' \
    'Bugs$Refusal: code 77' 'stack: Bugs.rethrown at Bugs.java:'
  exits 0 "$EVERYPATH" run classes/Bugs.class --entry index --out out --checks=-exception
  summary_has complete 'paths["excluded"] == 1'
}

test_methods_get_inputs_from_their_types() {
  cp "$TESTS/java/Methods.java" .
  exits 1 "$EVERYPATH" run Methods.java --function average --out out
  says 'java.lang.ArithmeticException: / by zero' 'values = {}' 'its length is at most 4'
  never_says EverypathHarness
  summary_has complete 'len(bugs) == 1' 'paths["completed"] == 5'
  replays
  exits 0 "$EVERYPATH" verify Methods.java --function Methods.average --size values=3 --out out
  exits 0 "$EVERYPATH" run Methods.java --function shop.Methods.average --assume 'values == null || values.length > 0' --out out
  exits 1 "$EVERYPATH" run Methods.java --function first --out out
  says StringIndexOutOfBoundsException
  exits 0 "$EVERYPATH" run Methods.java --function digit --out out
  exits 0 "$EVERYPATH" show out
  says 'throws java.io.IOException' 'in this test'

  refuses "choose from 'shop.Methods.scale(double)', 'shop.Methods.scale(float,short)'" run Methods.java --function scale
  refuses 'there are average, digit' run Methods.java --function Methods.averag
  refuses 'is private' run Methods.java --function hidden
  refuses 'takes a `java.util.List`' run Methods.java --function takes
  refuses 'name one method' run Methods.java --function all
}

test_exported_tests_of_methods_pass_and_notice_a_change() {
  local method
  cp "$TESTS/java/Methods.java" . && compile Methods.java
  for method in digit swap describe 'scale(double)'; do
    exits 0 "$EVERYPATH" run classes/shop/Methods.class --function "$method" --max-elements 2 --out out --require complete
    exits 0 "$EVERYPATH" export out
  done
  mv everypath-tests/shop/* everypath-tests
  grep -q 'assertEquals(shop.Methods.Unit.' everypath-tests/MethodsDescribeTest.java
  junit 0 Methods.java
  never_says ' 0 tests successful'
  sed -i 's/pair\[1\] = first/pair[1] = pair[0]/; s/new IOException/new IllegalStateException/' Methods.java
  junit 1 Methods.java
  says MethodsSwapTest MethodsDigitTest
  never_says MethodsDescribeTest
}

test_exported_tests_of_a_program_start_afresh_and_fail_at_its_bug() {
  cat >Main.java <<'END'
class Main {
  static int runs;
  static int main() {
    String word = everypath.Everypath.anyString("word", 1);
    System.out.println(++runs + word);
    assert !word.equals("\\");
    return word.length();
  }
}
END
  runs_main 1
  exits 0 "$EVERYPATH" export out
  mkdir sdk && ln -s ../everypath-tests sdk/java
  junit 1 Main.java
  says ' 2 tests successful' ' 1 tests failed' 'assertion at Main.java:6'
  refuses 'the program is in Java' export out --format c
  main_is 'System.exit(3);' && runs_main 0
  refuses 'would end JUnit' export out --force
}

test_proofs_merge_paths_through_objects_and_exceptions() {
  main_is 'int count = 0;
    for (byte one : Everypath.anyBytes("bytes", 40)) {
      try {
        if (one > 7) count += new int[] {1}[one & 1];
      } catch (ArrayIndexOutOfBoundsException odd) {
        count += 2;
      }
    }
    assert count <= MOST;'
  sed 's/MOST/80/' Main.java >Holds.java && sed -i 's/MOST/79/' Main.java
  exits 0 "$EVERYPATH" verify Holds.java --out out
  says proved
  exits 1 "$EVERYPATH" verify Main.java --out out
  replays
}

test_functions_in_three_languages_are_compared() {
  cp "$TESTS"/java/sides/* . && compile Max.java
  local java=classes/Max.class:Max
  exits 0 "$EVERYPATH" equiv max.c:max Max.java:Max.max --out out
  says 'proved: max.c:max and Max.java:Max.max are equal'
  exits 1 "$EVERYPATH" equiv max.c:max $java.wrong --out out
  says 'error[difference]'
  replays
  exits 0 "$EVERYPATH" equiv $java.wrong max.c:max --requires Max.areSmall --out out
  exits 0 "$EVERYPATH" equiv max.c:reverse $java.reverse --out out
  exits 0 "$EVERYPATH" equiv $java.reverse max.rs:reverse --out out
  exits 1 "$EVERYPATH" equiv max.rs:reverse $java.wrongReverse --out out
  exits 0 "$EVERYPATH" equiv max.c:sum_and_clear $java.sumAndClear --out out
  exits 1 "$EVERYPATH" equiv max.c:sum $java.sumAndClear --out out
  exits 1 "$EVERYPATH" equiv max.c:max $java.quotient --out out --requires Max.areSmall
  refuses 'different numbers of parameters' equiv max.c:reverse $java.max
  exits 0 "$EVERYPATH" extract classes/Max.class --function Max.max
  says a b
}

test_two_versions_of_a_class_are_compared() {
  mkdir old new
  echo 'class Text { static int calls; static String twice(String s) { return ++calls == 1 ? s + s : null; } }' >old/Text.java
  sed 's/s + s/s.concat(s)/' old/Text.java >new/Text.java
  exits 0 "$EVERYPATH" equiv {old,new}/Text.java:Text.twice --max-elements 2 --out out
  sed -i 's/s.concat(s)/s.concat(s.trim())/' new/Text.java
  exits 1 "$EVERYPATH" equiv {old,new}/Text.java:Text.twice --max-elements 2 --out out
}

test_what_is_not_modelled_is_cut_by_name() {
  main_is 'switch (Everypath.anyInt("choice", 0, 5)) {
    case 0 -> new java.io.FileOutputStream("made").close();
    case 1 -> new Thread().start();
    case 2 -> String.class.getMethod("length").invoke("");
    case 3 -> own();
    case 4 -> Gone.call();
    default -> {}
  } } static native void own(); static class Gone { static void call() {} } static void unused() {'
  compile Main.java && rm 'classes/Main$Gone.class'
  exits 0 "$EVERYPATH" run classes/Main.class --out out
  says 'java.io.FileOutputStream (files)' 'java.lang.Thread (threads)' '(reflection)' 'the native method Main.own' \
    'the class Main$Gone, which is neither in the JDK nor in '"$PWD/classes"
  summary_has 'not complete' 'paths["cut"] == 5'
  [[ ! -e made ]]
}

test_jars_arguments_and_a_moved_folder() {
  mkdir 'a folder'
  echo 'package lib; public class Twice { public static int of(int x) { return x > 9 ? 1 / (x - 10) : 2 * x; } }' >Twice.java
  main_is 'System.out.println(args[0] + args.length + lib.Twice.of(Everypath.anyInt("x")));'
  compile Twice.java Main.java
  jar cf 'a folder/lib.jar' -C classes lib && jar cfe main.jar Main -C classes Main.class
  exits 1 "$EVERYPATH" run main.jar --classpath 'a folder/*' --out out -- 'é x'
  says 'lib.Twice.of at lib/Twice.java:1' 'args = {"\u00e9 x"}'
  replays
  exits 1 "$EVERYPATH" run main.jar --classpath 'a folder/lib.jar' --out first --max-paths 1 --search dfs -- y || [[ -e first/checkpoint ]]
  rm -r out main.jar 'a folder' classes && mv first out
  exits 1 env JAVA_HOME= PATH=/nowhere "$EVERYPATH" resume out
  summary_has complete 'paths["completed"] == 2'
  exits 0 "$EVERYPATH" report out
}

test_sources_work_as_people_save_them() {
  printf '\xef\xbb\xbf// caf\xe9\r\nclass Main {\r\n  static void main() {\r\n    assert false;\r\n  }\r\n}\r\n' >'Main.java'
  runs_main 1
  says 'Main.java:4' 'assert false'
  replays
}

test_bad_input_names_its_cause() {
  main_is 'int x = "";'
  refuses 'Main.java:2: error: incompatible types' run Main.java
  main_is '' && compile Main.java
  refuses 'the class Other, which is neither in the JDK nor in Main.java' run Main.java --entry Other.main
  refuses 'has no static method `start`' run Main.java --entry Main.start
  refuses 'cannot read none.jar' run Main.java --classpath none.jar
  refuses '-D does not apply to Java' run Main.java -DX
  two_paths
  refuses 'program.c is not Java' run Main.java program.c
  refuses '--classpath is for Java' run program.c --classpath classes
  echo 'class Plain {}' >Plain.java
  refuses 'no class has a method `static main' run Plain.java
  cp classes/Main.class Renamed.class
  refuses 'holds the class Main' run Renamed.class
  head -c 100 classes/Main.class >Main.class
  refuses 'Main.class is damaged' run Main.class
  echo 'no zip' >broken.jar
  refuses 'broken.jar is damaged' run broken.jar
  { head -c 6 classes/Main.class && printf '\x00\x90' && tail -c +9 classes/Main.class; } >Main.class
  refuses 'Main.class is for Java 100, and the JDK is version' run Main.class
  exits 2 env JAVA_HOME= PATH=/nowhere "$EVERYPATH" run Main.java
  says 'Java needs a JDK'
}

test_no_damaged_class_makes_the_engine_fail() {
  compile "$TESTS/java/paths/SearchTree.java"
  python3 - "$EVERYPATH" <<'END'
import os, random, subprocess, sys
whole, chance, statuses = open("classes/SearchTree.class", "rb").read(), random.Random(1), set()
for attempt in range(int(os.environ.get("GENERATED_PROGRAMS", "40"))):
    damaged = bytearray(whole)
    damaged[chance.randrange(len(whole) // 2, len(whole))] = chance.randrange(256)
    open("SearchTree.class", "wb").write(damaged)
    command = [sys.argv[1], "run", "SearchTree.class", "--out=out", "--max-instructions=20000", "--tests=none"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1, 2, 3), (attempt, done.stderr)
    statuses.add(done.returncode)
assert {0, 2} <= statuses
END
}

test_a_stored_run_opens() {
  cp -r "$TESTS/java/stored" .
  cp stored/Stored.java . && exits 1 "$EVERYPATH" run Stored.java --out fresh
  # The JDK's classes are not ours to keep, so today's stand in for them.
  python3 - <<'END'
from zipfile import ZipFile
with ZipFile("fresh/classes.zip") as fresh, ZipFile("stored/classes.zip", "a") as stored:
    for name in fresh.namelist():
        if name.startswith("jdk/"):
            stored.writestr(name, fresh.read(name))
END
  "$EVERYPATH" show stored | cut -c13- | sort >listed
  diff listed <("$EVERYPATH" show fresh | cut -c13- | sort)
  [[ $(wc -l <listed) == 8 && $(grep -c 'exception at .*Stored.java:7' listed) == 1 ]]
}
