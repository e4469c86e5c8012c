#!/bin/bash
# Usage: coarrays.sh mpich|openmpi
# Debian's OpenCoarrays.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

needs "libcoarrays-$1-dev"
gfortran -fcoarray=lib "$suite/applications/coarrays.f90" -o coarrays "-lcaf_$1"
launch 3 ./coarrays
holds wrong 'x == 0'
holds counted 'x == 10 * 3'
holds guarded 'x == 10 * (1 + 2 + 3)'
