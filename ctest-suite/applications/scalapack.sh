#!/bin/bash
# Usage: scalapack.sh mpich|openmpi
# ScaLAPACK's tester of LU solves, as Debian built it, on two grids of 4 ranks.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

needs scalapack-mpi-test
cat >LU.dat <<'END'
'LU factorisation'
'Ferry'
'LU.out'
6        the unit of standard output
2        matrices
17 50    their rows
17 50    their columns
2        block sizes
3 8
1        numbers of right sides
3
1        their block sizes
2
2        grids
2 1      their rows
2 4      their columns
1.0      the largest scaled residual
F        no iterative refinement
END
launch 4 "/usr/lib/x86_64-linux-gnu/scalapack/$1-tests/xdlu"
says '^ *8 tests completed and passed'
