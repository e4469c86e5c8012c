#!/bin/bash
# Usage: endure.sh soak SECONDS | kills RUNS | valgrind | sanitizer
# Runs a mix of operations for a long time, under a memory checker, or until one of its processes is killed.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

build() {
  mpicc -g -O2 -Wall -Wextra -Werror -pthread -I "$suite/../c-tests" "$@" "$suite/endurance/soak.c" -o soak
}

# quietly SECONDS COMMAND...: the job succeeds with nothing on standard error.
quietly() {
  mpiexec --timeout $(($1 + 300)) -n 3 "${@:2}" "$1" 2>errors || fail "$(<errors)"
  [[ ! -s errors ]] || fail "$(<errors)"
}

endure_soak() {
  build
  quietly "$1" ./soak
}

endure_valgrind() {
  needs valgrind
  build
  for transport in auto tcp; do
    FERRY_INTERFACE=lo FERRY_TRANSPORT=$transport quietly 10 valgrind --quiet --fair-sched=yes \
      --leak-check=full --show-leak-kinds=definite ./soak
  done
}

endure_sanitizer() {
  build -fsanitize=address
  quietly 2 ./soak
}

# The processes of the job, which are those that work in its directory.
survivors() {
  { find /proc/[0-9]*/cwd -maxdepth 0 -lname "$work/job" 2>/dev/null || true; } | cut -d / -f 3
}

endure_kills() {
  local run launcher victim start took longest=0
  build
  mkdir job
  for ((run = 0; run < $1; run++)); do
    (cd job && TMPDIR=$PWD exec mpiexec -n 4 ../soak 100) >output 2>&1 &
    launcher=$!
    # Half of the moments fall within the start.
    sleep "$(printf 0.%03d $((RANDOM % (run % 2 ? 300 : 15))))"
    victim=$(survivors | shuf -n 1)
    ((run % 3)) || victim=$launcher
    start=${EPOCHREALTIME/./}
    kill -KILL "${victim:-$launcher}" 2>/dev/null || kill -KILL "$launcher"
    ! wait "$launcher" 2>/dev/null || fail "run $run succeeded: $(<output)"
    while took=$(((${EPOCHREALTIME/./} - start) / 1000)) && [[ $(survivors) ]] && ((took < 30000)); do sleep 0.02; done
    ((took < 30000)) || fail "run $run took $took ms to end, and left these processes: $(survivors)"
    [[ ! $(find job -mindepth 1; find /dev/shm -iname '*ferry*') ]] || fail "run $run left files behind"
    longest=$((took > longest ? took : longest))
  done
  echo "$1 jobs ended within $longest ms, and left nothing behind"
}

"endure_$1" "${@:2}"
