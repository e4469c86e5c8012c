#!/bin/bash
# Usage: lammps.sh [NETWORK]
# Debian's LAMMPS must find the same energy on 4 ranks as on one, and lose no atom between them. Over a network, it
# must print every digit that it does on one host.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/../common.sh"

needs lammps
launch 1 lmp -in "$suite/applications/melt.lammps"
alone=$(awk '$1 == "energy" { print $2 }' output)
launch 4 lmp -in "$suite/applications/melt.lammps"
says 'on 4 procs for 150 steps'
holds atoms 'x == 4 * 6 ^ 3'
holds energy "x < 0 && (x - ($alone)) ^ 2 < 1e-16"
(($# > 0)) || exit 0
together=$(grep '^energy' output)
use_network "$1"
launch 4 lmp -in "$suite/applications/melt.lammps"
says 'on 4 procs for 150 steps'
says "^$together\$"
