/* Speed between two ranks on two hosts, under any MPI library. */
#include "timing.h"

enum { MIB = 1 << 20, SHORT_WINDOW = 64, LONG_WINDOW = 4 };

static char *out, *in;

static void bounce(int bytes) {
  if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static void stream(int bytes) {
  static MPI_Status statuses[SHORT_WINDOW];
  MPI_Request requests[SHORT_WINDOW];
  int window = bytes < MIB ? SHORT_WINDOW : LONG_WINDOW;
  for (int i = 0; i < window; i++) {
    if (rank == 0) MPI_Isend(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    if (rank == 1) MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Waitall(window, requests, statuses);
  if (rank == 1) MPI_Send(out, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(in, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void allreduce(int bytes) {
  MPI_Allreduce(out, in, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  out = touched(MIB);
  in = touched(LONG_WINDOW * MIB);
  measure("latency", bounce, 8, 2);
  measure("rate", stream, 8, SHORT_WINDOW);
  measure("bandwidth", stream, MIB, LONG_WINDOW);
  measure("allreduce", allreduce, 8, 1);
  measure("allreduce", allreduce, MIB, 1);
  MPI_Finalize();
  return 0;
}
