#!/bin/bash
# Usage: hdf5.sh mpich|openmpi
# Debian's parallel HDF5.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

needs "libhdf5-$1-dev" pkg-config
read -ra flags <<<"$(pkg-config --cflags --libs "hdf5-$1")"
"mpicc.$1" "$suite/applications/hdf5.c" -o hdf5 "${flags[@]}"
launch 3 ./hdf5
holds wrong 'x == 0'
