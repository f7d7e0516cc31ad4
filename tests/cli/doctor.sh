# shellcheck shell=bash
# shellcheck disable=SC2016  # The bodies of fake tools are expanded when they run.

# Puts a script with this name and body first on the PATH.
fake_tool() {
  mkdir -p tools
  printf '#!/bin/sh\n%s\n' "$2" >"tools/$1"
  chmod +x "tools/$1"
  PATH=$PWD/tools:$PATH
}

# Takes a state, and the parts that the last command gave it.
finds() {
  local part
  for part in "${@:2}"; do grep -qE "^  $1 +$part " stdout; done
}

test_a_working_machine_is_ready() {
  needs_sandbox
  exits 0 "$EVERYPATH" doctor
  finds ok cache clang libLLVM runtime z3 linker sanitizers bubblewrap
  says "$EVERYPATH_CACHE" "$CLANG" "/libLLVM" "ready: everything"
  [[ $(ls) == $'stderr\nstdout' ]]
}

test_a_bare_machine_is_told_what_to_install() {
  exits 1 env -u EVERYPATH_CLANG PATH="$PWD" "$EVERYPATH" doctor
  finds lacking clang z3 bubblewrap python3 cvc5
  finds untried libLLVM runtime sanitizers
  says "apt install clang-19" "apt install z3" "apt install bubblewrap" "apt install python3-venv"
  says "not ready: mend clang, z3"
}

test_optional_tools_that_fail_leave_it_ready() {
  fake_tool bwrap 'case $1 in --version) echo bubblewrap 0.8.0 ;; *) echo "bwrap: no permission" >&2; exit 1 ;; esac'
  for python in python3 python3.{11..14}; do fake_tool "$python" 'echo "ModuleNotFoundError: ensurepip" >&2; exit 1'; done
  fake_tool cvc5 'printf "\033[31munsat\n"'
  exits 0 "$EVERYPATH" doctor
  finds lacking bubblewrap python3 cvc5
  says "bwrap: no permission" "user namespaces" ensurepip "optional and lacking"
  never_says $'\033'
}

test_a_missing_sanitizer_runtime_is_named() {
  fake_tool compiler "case \"\$*\" in *-fsanitize*) echo 'cannot find libclang_rt'; exit 1 ;; esac; exec '$CLANG' \"\$@\""
  # With no libLLVM, the runtime is not compiled again for this compiler.
  exits 1 env EVERYPATH_CLANG=compiler EVERYPATH_LIBLLVM="$PWD/absent.so" "$EVERYPATH" doctor
  finds ok clang linker
  finds lacking libLLVM sanitizers
  says absent.so "apt install libllvm" "apt install libclang-rt-" "not ready: mend libLLVM"
}

test_a_compiler_whose_output_cannot_be_read_is_noticed() {
  fake_tool compiler 'case $1 in -dumpversion) echo 19.1.0 ;; *) echo junk ;; esac'
  exits 1 env EVERYPATH_CLANG=compiler "$EVERYPATH" doctor
  finds lacking libLLVM
  says "is not valid LLVM code"
}

test_an_old_compiler_a_wrong_solver_and_an_unwritable_cache_are_each_named() {
  fake_tool compiler 'echo 14.0.6'
  fake_tool z3 'echo sat; echo "((x #x08))"'
  touch file
  exits 1 env EVERYPATH_CLANG=compiler EVERYPATH_CACHE=file/cache "$EVERYPATH" doctor
  says '"14.0.6"' EVERYPATH_CACHE "not ready: mend cache, clang, z3"
}
