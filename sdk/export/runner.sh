# shellcheck shell=sh disable=SC2016
set -u
export LC_ALL=C
address_options=allocator_may_return_null=1:detect_stack_use_after_return=1
umask 022

if [ $# -ne 1 ] || [ ! -f "$1" ] || [ ! -x "$1" ]; then
  echo "usage: sh $0 PROGRAM, where PROGRAM is the path of the executable to test" >&2
  exit 2
fi
case $1 in
/*) program=$1 ;;
*) program=$PWD/$1 ;;
esac
scratch=$(mktemp -d) || exit 2
case $scratch in
/*) ;;
*) scratch=$PWD/$scratch ;;
esac
trap 'cd / && chmod -R u+rwx "$scratch" && rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM
passed=0 failed=0 known=0
has_timeout=$(command -v timeout)
# Root may read and write any file, unless it gives up these two capabilities.
capabilities=--bounding-set=-dac_override,-dac_read_search
[ "$(id -u)" = 0 ] && setpriv "$capabilities" true 2>/dev/null || capabilities=
has_address=$(grep -c __asan_init "$program")
has_undefined=$(grep -c __ubsan_handle "$program")
has_memory=$(grep -c __msan_init "$program")

# All text below is as `printf %b` reads it. This puts its bytes in $decoded.
decode() {
  decoded=$1
  case $1 in
  *\\*) decoded=$(printf '%bx' "$1") && decoded=${decoded%x} ;;
  esac
}

# program_is_named NAME
program_is_named() {
  decode "$1"
  name=$decoded
  mkdir "$scratch/bin" "$scratch/given" && ln -s "$program" "$scratch/bin/$name" && cd "$scratch/given" || exit 2
  : >"$scratch/input"
}

# begin TEST: enters a new folder, with the files that were made before the first test.
begin() {
  test=$1
  cd "$scratch" || exit 2
  [ -f given-input ] || cp input given-input || exit 2
  [ ! -d work ] || { chmod -R u+rwx work && rm -rf work; } || exit 2
  cp -RPp given work && cp given-input input && cd work || exit 2
}

# folder PATH
folder() { decode "$1" && mkdir -p "./$decoded" || exit 2; }

# symbolic_link PATH TARGET
symbolic_link() { decode "$2" && target=$decoded && decode "$1" && ln -s -- "$target" "./$decoded" || exit 2; }

# regular_file PATH MODE TEXT...
regular_file() {
  decode "$1"
  mode=$2
  shift 2
  printf '%b' "$@" >"./$decoded" && TZ=UTC0 touch -t 202311142213.20 "./$decoded" && chmod "$mode" "./$decoded" || exit 2
}

# standard_input TEXT...
standard_input() { printf '%b' "$@" >"$scratch/input" || exit 2; }

# run VARIABLE... -- ARGUMENT...
run() {
  count=$# is_in_variables=1 route=by_name
  for word; do
    decode "$word"
    if [ -n "$is_in_variables" ] && [ "$word" = -- ]; then
      is_in_variables=
      # Only a search of PATH gives a program its bare name, and only a shell can hide PATH from it.
      if [ $route = by_name ]; then
        set -- "$@" /bin/sh -c 'unset PWD OLDPWD SHLVL; PATH=../bin; exec "$0" "$@"' "$name"
      else
        set -- "$@" "../bin/$name"
      fi
      continue
    fi
    # A shell would change or drop these variables.
    [ -z "$is_in_variables" ] || case ${decoded%%=*} in
    PATH | PWD | OLDPWD | SHLVL | IFS | OPTIND | PPID | LINENO | PS[124] | _ | [0-9]* | *[!A-Za-z0-9_]*) route=by_path ;;
    esac
    set -- "$@" "$decoded"
  done
  shift $count
  [ -z "${LD_LIBRARY_PATH-}" ] || set -- "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" "$@"
  [ -z "${LLVM_PROFILE_FILE-}" ] || set -- "LLVM_PROFILE_FILE=$LLVM_PROFILE_FILE" "$@"
  [ "$has_address" = 0 ] || set -- "ASAN_OPTIONS=$address_options" "$@"
  set -- env -i -- "$@"
  [ -z "$capabilities" ] || [ -z "$(find . -type f ! -perm -600)" ] || set -- setpriv "$capabilities" "$@"
  [ -z "$has_timeout" ] || set -- timeout -s KILL 10 "$@"
  {
    "$@" <"$scratch/input"
    echo $? >"$scratch/status"
  } 2>"$scratch/errors" | cat >"$scratch/output"
  read -r status <"$scratch/status"
}

fail() {
  failed=$((failed + 1))
  printf 'FAILED %s: %b\n' "$test" "$1"
  tail -n 40 "$scratch/errors" | tr -c '\n -~' '?'
}

# has_result STATUS TEXT...: fails the test if it has not. Death by signal N is status 128 + N.
has_result() {
  [ "$status" = "$1" ] || { fail "the status is $status, and should be $1" && return 1; }
  shift
  printf '%b' "$@" >"$scratch/expected"
  cmp -s "$scratch/expected" "$scratch/output" && return
  fail "the output differs"
  diff "$scratch/expected" "$scratch/output" | head -n 20 | tr -c '\n -~' '?'
  return 1
}

# expect STATUS TEXT...
expect() { if has_result "$@"; then passed=$((passed + 1)); fi; }

# expect_no_bug open|known SANITIZER BUG [STATUS TEXT...]: an open bug fails the test while it shows.
expect_no_bug() {
  standing=$1 sanitizer=$2 bug=$3
  shift 3
  if grep -q 'SUMMARY: .*Sanitizer: ' "$scratch/errors" ||
    { [ "$has_undefined" != 0 ] && grep -q ': runtime error: ' "$scratch/errors"; } ||
    { [ $# = 0 ] && [ "$status" -gt 128 ] && [ "$status" -lt 160 ]; }; then
    [ "$standing" = known ] || { fail "$bug" && return; }
  else
    [ $# = 0 ] || has_result "$@" || return 0
    case $sanitizer in
    address) can_show=$has_address ;;
    undefined) can_show=$has_undefined ;;
    memory) can_show=$has_memory ;;
    *) can_show=1 ;;
    esac
    [ "$can_show" = 0 ] || { passed=$((passed + 1)) && return; }
    bug="$bug; only a build with -fsanitize=$sanitizer tells if it is mended"
  fi
  known=$((known + 1))
  printf 'known %s: %b\n' "$test" "$bug"
}

finish() {
  echo "$passed passed, $failed failed, $known with known bugs"
  [ $failed = 0 ]
}
