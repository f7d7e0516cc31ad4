# shellcheck shell=bash
# $EVERYPATH is the binary, $CLANG the compiler that it uses, and $TESTS the folder above this one.

# Runs a command that must end with a status, and keeps what it prints in the files stdout and stderr.
exits() {
  local expected=$1 status=0
  shift
  "$@" >stdout 2>stderr || status=$?
  head -c 4000 stdout stderr >&2
  ((status == expected))
}

# Explores program.c into the folder out. Takes the expected status, and flags.
explores() { exits "$1" "$EVERYPATH" run program.c --out out "${@:2}"; }

# The last command printed each of these.
says() {
  local text
  for text in "$@"; do
    grep -qF -- "$text" stdout stderr
  done
}

never_says() { if grep -F -- "$1" stdout stderr; then return 1; fi; }

# The command exits with 2, and gives one message, which has this text.
refuses() {
  exits 2 "$EVERYPATH" "${@:2}"
  says "$1"
  [[ $(grep -c '^error' stderr) == 1 && ! -s stdout ]]
}

# Each Python expression holds. The fields of out/summary.json are its variables, and `files` lists the tests.
summary_has() {
  python3 - "$@" <<'END'
import glob, json, sys
summary = json.load(open("out/summary.json"))
summary["files"] = sorted(glob.glob("*.ktest", root_dir="out"))
summary["reasons"] = {cut["reason"] for cut in summary["cuts"]}
for claim in ["finished", "tests['written'] == len(files)", *sys.argv[1:]]:
    assert eval(claim, dict(summary)), (claim, {**summary, "files": len(summary["files"])})
END
}

# Writes program.c from standard input, after the common headers.
program() {
  { printf '#include <everypath.h>\n#include <stdio.h>\n#include <stdlib.h>\n#line 1\n' && cat; } >program.c
}

two_paths() {
  program <<<'int main(void) { if (klee_int("x") == 7) return 1; return 0; }'
}

# 2 to the given power.
many_paths() {
  program <<END
int main(void) {
  char bytes[$1];
  int count = 0;
  klee_make_symbolic(bytes, sizeof bytes, "bytes");
  for (int i = 0; i < $1; i++)
    if (bytes[i] > 9)
      count++;
  return count;
}
END
}

# One branch that no solver decides.
hard_branch() {
  program <<'END'
int main(void) {
  unsigned long long input, hash = 1;
  klee_make_symbolic(&input, sizeof input, "input");
  for (int round = 0; round < 24; round++)
    hash = ((hash ^ hash >> 29) + input) * 0x9e3779b97f4a7c15;
  if (hash == 0x123456789abcdef1)
    return 1;
  return 0;
}
END
}

# Compares `show out` with standard input, in any order and without the tests' names.
shows_paths() {
  sort >expected
  "$EVERYPATH" show out | cut -c13- | sort | diff -u expected -
}

needs_sandbox() {
  bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc true && return
  echo "This test needs bubblewrap, and a kernel that lets it make user namespaces." >&2
  return 1
}

# Replays the folder out with these flags. Each test that has a prediction must end as predicted.
replays() {
  exits 0 "$EVERYPATH" replay out --json "$@"
  says '"differ":0' '"unconfirmed":0'
}

# Prints the arguments of a .ktest on one line, and each object's name and size on the next.
test_shape() {
  python3 - "$1" <<'END'
import sys
file = open(sys.argv[1], "rb")
number = lambda: int.from_bytes(file.read(4), "big")
string = lambda: file.read(number())
file.read(9)
print(*(string().decode() for _ in range(number())))
file.read(8)
print(*(f"{string().decode()}:{len(string())}" for _ in range(number())))
END
}

# Writes a .ktest. Takes its name, and Python for its arguments and for its objects as pairs of name and bytes.
write_test() {
  python3 - "$@" <<'END'
import sys
number = lambda value: value.to_bytes(4, "big")
string = lambda value: number(len(value)) + value
stat = lambda mode: b"\x07" * 24 + mode.to_bytes(4, "little") + b"\x07" * 116
arguments, objects = eval(sys.argv[2]), eval(sys.argv[3])
parts = [b"KTEST", number(3), number(len(arguments)), *(string(word.encode()) for word in arguments), bytes(8)]
parts += [number(len(objects)), *(string(name.encode()) + string(data) for name, data in objects)]
open(sys.argv[1], "wb").write(b"".join(parts))
END
}
