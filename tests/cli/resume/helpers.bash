# shellcheck shell=bash
# What resume.sh and split.sh share.

RESUME=$TESTS/cli/resume

# Explores the program with paths of every ending into the folder unbroken, and until 40 have ended into out.
stopped_run() {
  cp "$RESUME/mixed.c" program.c
  exits 1 "$EVERYPATH" run program.c --out unbroken -DROUNDS=1 "$@"
  stops run program.c --out out -DROUNDS=1 --max-paths=40 --jobs=1 "$@"
}

# The command ends early, and says how to go on.
stops() {
  "$EVERYPATH" "$@" >stdout 2>stderr || (($? == 1 || $? == 3))
  says 'everypath resume'
  never_says 'every path explored'
}

is_as_unbroken() { python3 -B "$RESUME/results.py" unbroken "$1"; }

# The tests of that program in the folder out end natively as the log says.
has_sound_tests() {
  exits 0 "$EVERYPATH" replay out --json
  says '"agree":108' '"differ":0'
}

# Flips a bit in the middle of each file.
damage() {
  python3 - "$@" <<'EOF'
import pathlib, sys
for file in map(pathlib.Path, sys.argv[1:]):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
EOF
}
