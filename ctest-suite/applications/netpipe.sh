#!/bin/bash
# Usage: netpipe.sh source|mpich|openmpi
# NetPIPE checks every byte of its messages: plain ones, ones whose receives are posted early, and synchronous ones.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

case $1 in
  source) unpack_source netpipe; make mpi; program=./NPmpi ;;
  mpich) needs netpipe-mpich2; program=NPmpich2 ;;
  openmpi) needs netpipe-openmpi; program=NPopenmpi ;;
esac

for mode in '' -a -S; do
  launch 2 "$program" -i -n 10 -u $((4 << 20)) ${mode:+"$mode"}
  says ' 3145729 bytes .*Integrity check passed'
  if grep -i failed output; then fail "a message was damaged"; fi
done
