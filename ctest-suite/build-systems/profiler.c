/* A profiler that counts the reductions of all ranks. */
#include <mpi.h>
#include <stdio.h>

static int calls;

int MPI_Reduce(const void *in, void *out, int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm) {
  calls++;
  return PMPI_Reduce(in, out, count, datatype, op, root, comm);
}

int MPI_Finalize(void) {
  int rank, total;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Reduce(&calls, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("reductions %d\n", total);
  return PMPI_Finalize();
}
