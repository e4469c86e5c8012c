/* Each rank writes every size-th element of a dataset, collectively. Then each reads and checks the whole. */
#include <assert.h>
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 3, SHARE = 20000 };
static int mine[SHARE], all[RANKS * SHARE];

int main(int argc, char **argv) {
  int rank, wrong = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const hsize_t first = rank, stride = RANKS, share = SHARE, length = RANKS * SHARE;
  for (int i = 0; i < SHARE; i++) mine[i] = rank + i * RANKS;

  hid_t parallel = H5Pcreate(H5P_FILE_ACCESS), collective = H5Pcreate(H5P_DATASET_XFER);
  H5Pset_fapl_mpio(parallel, MPI_COMM_WORLD, MPI_INFO_NULL);
  H5Pset_dxpl_mpio(collective, H5FD_MPIO_COLLECTIVE);
  hid_t in_file = H5Screate_simple(1, &length, NULL), in_memory = H5Screate_simple(1, &share, NULL);

  hid_t file = H5Fcreate("numbers.h5", H5F_ACC_TRUNC, H5P_DEFAULT, parallel);
  hid_t numbers = H5Dcreate2(file, "numbers", H5T_NATIVE_INT, in_file, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, &stride, &share, NULL);
  assert(H5Dwrite(numbers, H5T_NATIVE_INT, in_memory, in_file, collective, mine) >= 0);
  assert(H5Dclose(numbers) >= 0 && H5Fclose(file) >= 0);

  file = H5Fopen("numbers.h5", H5F_ACC_RDONLY, parallel);
  numbers = H5Dopen2(file, "numbers", H5P_DEFAULT);
  assert(H5Dread(numbers, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, collective, all) >= 0);
  assert(H5Dclose(numbers) >= 0 && H5Fclose(file) >= 0);

  for (int i = 0; i < RANKS * SHARE; i++) wrong += all[i] != i;
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("wrong %d\n", wrong);
  return MPI_Finalize();
}
