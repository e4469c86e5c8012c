/* Messages between two ranks: one way of a ping-pong, and one message of a stream, which gives the message rate. */
#include "timing.h"

enum { LONGEST = 16 << 20, WINDOW = 64 };

static char *out, *in;

static void pingpong(int bytes) {
  if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

/* A window of messages, each with a buffer of its own, and then an acknowledgement. */
static void stream(int bytes) {
  MPI_Request requests[WINDOW];
  MPI_Status statuses[WINDOW];
  for (int i = 0; i < WINDOW; i++) {
    if (rank == 0) MPI_Isend(out + i * bytes, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    else MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Waitall(WINDOW, requests, statuses);
  if (rank == 0) MPI_Recv(in, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else MPI_Send(out, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  out = touched(LONGEST);
  in = touched(LONGEST);
  measure("pingpong", pingpong, 8, 2);
  for (int bytes = 64; bytes <= LONGEST; bytes *= 4) measure("pingpong", pingpong, bytes, 2);
  for (int bytes = 8; bytes <= LONGEST / WINDOW; bytes *= 32) measure("stream", stream, bytes, WINDOW);
  return MPI_Finalize();
}
