#!/bin/bash
# Usage: hpcc.sh source|openmpi [NETWORK]
# HPC Challenge on 4 ranks, built from its source with our mpicc or as Debian built it. It verifies its own results.
# Over a network, the norms of its solution must be those on one host.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

unpack_source hpcc
if [[ $1 == source ]]; then
  needs libopenblas-dev
  # This file is where the authors have their users describe the machine.
  cat hpl/setup/Make.Linux_PII_CBLAS - >hpl/Make.ferry <<'END'
CC = mpicc
LINKER = mpicc
CCFLAGS = $(HPL_DEFS) -w
MPinc =
MPlib =
LAlib = -lopenblas
END
  make -s arch=ferry
  program=./hpcc
else
  needs hpcc
  program=hpcc
fi

# The authors' sample input, which is for a grid of 2 by 2, with a smaller matrix.
sed 's/^1000 *Ns/400 Ns/' _hpccinf.txt >hpccinf.txt
solve() {
  rm -f hpccoutf.txt
  launch 4 $program
  sed -n '/^Begin of Summary/,$p' hpccoutf.txt | tee output
  holds CommWorldProcs 'x == 4'
  holds Success 'x == 1'
  holds PTRANS_residual 'x == 0'
  holds MPIRandomAccess_Errors 'x == 0'
  holds MPIFFT_maxErr 'x < 1e-12'
  if grep FAILED hpccoutf.txt; then fail 'a check has failed'; fi
}

solve
(($# > 1)) || exit 0
says '^HPL_.norm' >together
use_network "$2"
solve
says '^HPL_.norm' | diff together -
