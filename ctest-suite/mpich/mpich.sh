#!/bin/bash
# Usage: mpich.sh DIRECTORY [NETWORK]
# Builds and runs one directory of MPICH's test suite. A test that does not build has failed, as has one that MPICH
# itself is expected to fail. Left out are those in `invalid`, and those that ask for more than half of the memory.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

use_network "${2-}"
fortran=no
[[ $1 != f[0-9][0-9]* && $1 != errors* ]] || fortran=all
# The programs have the library's path in them, and the headers' constants.
tree=$cache/mpich-tests-$({ echo "$prefix $fortran" && cat "$prefix"/include/*; } | cksum | cut -d' ' -f1)
half_memory=$(awk '/^MemTotal/ { print int($2 / 2 ^ 21) }' /proc/meminfo)
mapfile -t invalid < <(grep -o '^[a-z][^ ]*' "$suite/mpich/invalid")
# Ranks that have a host to themselves skip a collective call in these, which the others make.
[[ ${2-} != hosts ]] || invalid+=("rma/win_shared_create_*" rma/win_shared_put_flush_get)
passed=0 failed=0 skipped=0

prepare() {
  unpack_source mpich test/mpi/
  rm -rf "$tree"
  mv test/mpi "$tree"
  cd "$tree"
  # Otherwise the f08 tests are built only as a part of MPICH.
  # shellcheck disable=SC2016
  sed -i '/enable_f08/s/"$FROM_MPICH"/"yes"/' configure
  local lenient='-O0 -w -fallow-argument-mismatch'
  ./configure -q MPICC=mpicc MPIF77=mpifort MPIFC=mpifort CFLAGS='-O0 -w' "FFLAGS=$lenient" "FCFLAGS=$lenient" \
    --enable-{strictmpi,large-tests,threads=multiple,fortran=$fortran} --without-{cuda,hip,ze} \
    --disable-{cxx,shared,collalgo-tests,dependency-tracking,maintainer-mode}
  make -s -j"$(nproc)" -C dtpools CFLAGS='-O2 -w'
  make -s -j"$(nproc)" -C util
  touch prepared
}

is_invalid() {
  for pattern in "${invalid[@]}"; do
    # shellcheck disable=SC2053 # It is a pattern.
    [[ $1 != $pattern ]] || return 0
  done
  return 1
}

# run_test DIRECTORY PROGRAM RANKS [KEY=VALUE...]
run_test() {
  local directory=$1 program=$2 options=(-n "$3") arguments=() limit=180 ending=clean memory=0 status=0 word
  for word in "${@:4}"; do
    case $word in
      arg=*) arguments+=("${word#*=}") ;;
      env=*) options+=(-x "${word#*=}") ;;
      timeLimit=*) limit=${word#*=} ;;
      resultTest=*) ending=${word#*=} ;;
      mem=*) memory=${word#*=} ;;
    esac
  done
  if is_invalid "$directory/$program" || ((${memory%.*} > half_memory)); then
    skipped=$((skipped + 1))
    return
  fi
  if [[ -x $directory/$program ]] || make -s -C "$directory" "$program" &>"$work/output"; then
    (cd "$directory" && "${launcher[@]}" --timeout "$limit" "${options[@]}" "./$program" "${arguments[@]}") \
      &>"$work/output" </dev/null || status=$?
  else
    ending=unbuilt
  fi
  if has_passed "$ending" "$status"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED with status $status: $*"
    head -n 20 "$work/output"
  fi
}

# has_passed ENDING STATUS: most tests print one line and succeed. The others must fail, though not by the time limit.
has_passed() {
  case $1 in
    clean) (($2 == 0)) && [[ $(sed '/Test Passed/d; s/^ *//; s/ *$//' "$work/output") == No\ [Ee]rrors ]] ;;
    TestStatusNoErrors) (($2 != 0 && $2 != 124)) && grep -qi '^ *No Errors' "$work/output" ;;
    TestStatus | TestErrFatal) (($2 != 0 && $2 != 124)) ;;
    *) false ;;
  esac
}

run_directory() {
  local lines line words
  [[ -f $1/testlist ]] || fail "$1 is not a directory of the suite"
  mapfile -t lines < <(sed 's/#.*//' "$1/testlist"; [[ ! -f $1/testlist.dtp ]] || sed 's/#.*//' "$1/testlist.dtp")
  for line in "${lines[@]}"; do
    read -ra words <<<"$line"
    ((${#words[@]})) || continue
    if [[ -d $1/${words[0]} ]]; then
      run_directory "$1/${words[0]}"
    else
      run_test "$1" "${words[0]}" "${words[1]:-2}" "${words[@]:2}"
    fi
  done
}

# Directories share their tree, so they take turns.
exec 9>"$tree.lock"
flock 9
[[ -f $tree/prepared ]] || prepare
cd "$tree"
run_directory "$1"
echo "$passed passed, $failed failed, $skipped skipped"
((passed > 0 && failed == 0))
