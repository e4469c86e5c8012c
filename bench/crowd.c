/* What more ranks than cores cost: a short allreduce, and a message to the next rank round a ring. */
#include "timing.h"

enum { LONGEST = 4096 };

static char *out, *in;

static void allreduce(int bytes) { MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void ring(int bytes) {
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  MPI_Sendrecv(out, bytes, MPI_BYTE, next, 0, in, bytes, MPI_BYTE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  out = touched(LONGEST);
  in = touched(LONGEST);
  measure("crowd_allreduce", allreduce, 8, 1);
  measure("crowd_ring", ring, LONGEST, 1);
  return MPI_Finalize();
}
