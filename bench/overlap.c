/* Progress without the program's help. Rank 0 starts an operation and computes before it waits, while rank 1 waits at
 * once and then computes. If the operation advances meanwhile, a round takes little more than one computation, and
 * otherwise two. The barrier keeps a round from overlapping the next. */
#include "timing.h"
#include <time.h>

enum { BYTES = 1 << 20, COMPUTE_MICROSECONDS = 5000 };

static char *out, *in;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static void compute(void) {
  for (const double end = microseconds() + COMPUTE_MICROSECONDS; microseconds() < end;) continue;
}

static void finish(MPI_Request *request) {
  if (rank == 0) compute();
  MPI_Wait(request, MPI_STATUS_IGNORE);
  if (rank == 1) compute();
  MPI_Barrier(MPI_COMM_WORLD);
}

static void transfer(int sender, int bytes) {
  MPI_Request request;
  if (rank == sender) MPI_Isend(out, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &request);
  else MPI_Irecv(in, bytes, MPI_BYTE, sender, 0, MPI_COMM_WORLD, &request);
  finish(&request);
}

static void busy_sender(int bytes) { transfer(0, bytes); }
static void busy_receiver(int bytes) { transfer(1, bytes); }

static void busy_iallreduce(int bytes) {
  MPI_Request request;
  MPI_Iallreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  finish(&request);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  out = touched(BYTES);
  in = touched(BYTES);
  measure("busy_sender", busy_sender, BYTES, 1);
  measure("busy_receiver", busy_receiver, BYTES, 1);
  measure("busy_iallreduce", busy_iallreduce, BYTES, 1);
  return MPI_Finalize();
}
