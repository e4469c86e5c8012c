/* A sum whose rounding depends on how its terms are grouped. Ferry groups them alike in every call. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 100000 };
static double many[COUNT];

int main(int argc, char **argv) {
  int rank;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  /* Added one at a time to 1e16, each 1 would be lost. */
  double term = rank == 0 ? 1e16 : 1, alone, overlapped;
  for (int i = 0; i < COUNT; i++) many[i] = term;

  MPI_Reduce(&term, &alone, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Iallreduce(&term, &overlapped, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Allreduce(MPI_IN_PLACE, many, COUNT, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  if (rank == 0) printf("%.0f alone\n%.0f overlapped\n%.0f in a long vector\n", alone, overlapped, many[COUNT - 1]);
  return MPI_Finalize();
}
