/* A program's own MPI_ function replaces the library's, and sees only the program's calls. */
#include "../check.h"

static int sends, receives, barriers;

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm) {
  sends++;
  return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status *status) {
  receives++;
  return PMPI_Recv(buf, count, datatype, source, tag, comm, status);
}

int MPI_Barrier(MPI_Comm comm) {
  barriers++;
  return PMPI_Barrier(comm);
}

int main(int argc, char **argv) {
  int value = 0;
  start(&argc, &argv);
  CHECK_EQ(MPI_Pcontrol(2, "ignored", 1.5), MPI_SUCCESS);
  if (rank == 0) MPI_Send(&size, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Bcast(&value, 1, MPI_INT, 1, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK_EQ(value, size);
  finish();
  CHECK(sends == (rank == 0) && receives == (rank == 1) && barriers == 1);
  return 0;
}
