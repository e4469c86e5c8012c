# Tests of an installed Ferry against what others have written: build systems, tools, test suites and applications.
# `make conformance` runs them. docs/conformance.md lists the labels.
cmake_minimum_required(VERSION 3.24)
project(ferry-conformance C CXX Fortran)
enable_testing()

find_package(MPI 5.0 REQUIRED COMPONENTS C CXX Fortran)
if(NOT (MPI_Fortran_HAVE_F77_HEADER AND MPI_Fortran_HAVE_F90_MODULE AND MPI_Fortran_HAVE_F08_MODULE))
  message(FATAL_ERROR "FindMPI did not find all of mpif.h, mpi and mpi_f08")
endif()
get_filename_component(mpi_bin "${MPIEXEC_EXECUTABLE}" DIRECTORY)

# hello(LANGUAGE SOURCE): a program that is built with what FindMPI found, and not with the wrappers.
function(hello language source)
  add_executable(hello-${language} ${source})
  target_link_libraries(hello-${language} MPI::MPI_${language})
  add_test(NAME cmake-${language}
    COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:hello-${language}>)
  set_tests_properties(cmake-${language} PROPERTIES LABELS quick TIMEOUT 120 PASS_REGULAR_EXPRESSION "4 ranks.* 6\n$")
endfunction()

# script(LABEL PATH [ARGUMENT...]): a test named after the script and its arguments.
function(script label path)
  get_filename_component(stem ${path} NAME_WE)
  string(JOIN - name ${stem} ${ARGN})
  add_test(NAME ${name} COMMAND "${CMAKE_SOURCE_DIR}/${path}" ${ARGN})
  set_tests_properties(${name} PROPERTIES
    LABELS ${label} TIMEOUT 7200 ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${mpi_bin}")
endfunction()

hello(C ../examples/hello.c)
hello(CXX build-systems/hello.cpp)
hello(Fortran ../examples/hello.f90)

script(quick manual.sh)
foreach(tool autoconf pkg-config profiler)
  script(quick build-systems/use.sh ${tool})
endforeach()
foreach(tool meson gdb valgrind rust)
  script(tools build-systems/use.sh ${tool})
endforeach()

script(quick endurance/endure.sh soak 3)
script(quick endurance/endure.sh kills 12)
script(quick endurance/endure.sh sanitizer)
script(tools endurance/endure.sh valgrind)
script(endurance endurance/endure.sh soak 600)
script(endurance endurance/endure.sh kills 200)

script(quick package.sh tarball)
script(quick package.sh wheel)
script(tools package.sh deb)
script(tools package.sh pip)

foreach(directory attr coll comm datatype errhan errors group info init io mpi_t part pt2pt rma spawn threads topo
    f77 f90 f08)
  script(mpich mpich/mpich.sh ${directory})
endforeach()
foreach(network tcp ofi-tcp ofi-net hosts)
  foreach(directory pt2pt coll comm rma)
    script(networks mpich/mpich.sh ${directory} ${network})
  endforeach()
endforeach()
foreach(network ssh slurm)
  script(clusters applications/hpcc.sh openmpi ${network})
  script(clusters applications/lammps.sh ${network})
endforeach()
foreach(ranks 1 2 3 5)
  script(mpi4py mpi4py.sh ${ranks})
endforeach()

script(source applications/hpcc.sh source)
script(source applications/netpipe.sh source)
script(binary applications/hpcc.sh openmpi)
script(binary applications/lammps.sh)
foreach(abi mpich openmpi)
  foreach(application netpipe scalapack hdf5 coarrays)
    script(binary applications/${application}.sh ${abi})
  endforeach()
  script(binary applications/python.sh mpi4py ${abi})
endforeach()
script(binary applications/python.sh h5py)
script(binary applications/python.sh petsc)
