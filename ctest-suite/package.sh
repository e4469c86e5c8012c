#!/bin/bash
# Usage: package.sh tarball|wheel|pip|deb
# Packs the installed tree, installs the package in a path with a space, and uses only that.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/common.sh"

repository=$suite/..
place="$PWD/new place"
needs python3-venv netpipe-mpich2 netpipe-openmpi

# works: the tree in $prefix builds programs, runs them, and runs Debian's binaries.
works() {
  PATH=$prefix/bin:$PATH
  mpicc "$repository/examples/hello.c" -o c
  mpif90 "$repository/examples/hello.f90" -o fortran
  launch 4 ./c : -n 1 ./fortran
  says '^Hello from 5 ranks, whose numbers add up to 10$'
  ./c >output
  says '^Hello from 1 ranks'
  mpirun -n 2 --abi standard ./c >output
  says '^Hello from 2 ranks'
  for program in NPmpich2 "--abi openmpi NPopenmpi"; do
    # shellcheck disable=SC2086 # The option is a word of its own.
    launch 2 $program -i -n 2 -u 64
    says 'Integrity check passed'
  done
}

# pip_installs REQUIREMENT
pip_installs() {
  python_with mpi4py-wheel mpi4py==4.1.2
  /usr/bin/python3 -m venv --without-pip "$place"
  "$python" -m pip --python "$place/bin/python" install -q --no-compile --only-binary mpi4py "$1" mpi4py==4.1.2
  prefix=$place
  works
  launch 4 python "$repository/examples/hello.py"
  says '^Hello from 4 ranks'
  env -i "$place/bin/python" "$repository/examples/hello.py" >output
  says Ferry
}

case $1 in
  tarball)
    "$repository/packaging/dist.py" "$prefix" . tarball
    mkdir "$place"
    tar -xf ferry-*.tar.gz -C "$place" --strip-components=1
    prefix=$place
    works
    ;;
  wheel)
    "$repository/packaging/dist.py" "$prefix" . wheel
    pip_installs ./ferry_mpi-*.whl
    ;;
  pip)
    # pip's clone of the last commit packs this tree, and so does not build Ferry a second time.
    INSTALLED=$prefix pip_installs "git+file://$(realpath "$repository")"
    ;;
  deb)
    "$repository/packaging/dist.py" "$prefix" . deb
    # dpkg, and the update-alternatives that it runs, work in a root of their own.
    mkdir -p "$place"/{var/lib/dpkg/alternatives,var/log,etc/alternatives}
    dpkg=(dpkg "--root=$place" "--log=$PWD/log" "--force-script-chrootless,depends,not-root")
    "${dpkg[@]}" --install ferry-mpi_*.deb
    [[ $(readlink "$place/etc/alternatives/mpiexec") == /usr/bin/mpiexec.ferry ]] || fail "mpiexec is no alternative"
    "$place/usr/bin/mpifort.ferry" -show >output
    says ^gfortran
    prefix=$place/usr/lib/ferry
    works
    "${dpkg[@]}" --remove ferry-mpi
    if find "$place" ! -type d ! -path "$place/var/*" | grep .; then fail "removal has left these behind"; fi
    ;;
  *) fail "there is no package called $1" ;;
esac
