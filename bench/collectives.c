/* The main collectives on any number of ranks. A row's size is that of one rank's block. */
#include "timing.h"

enum { LONGEST = 1 << 20 };

static char *out, *in;

static void barrier(int bytes) {
  (void)bytes;
  MPI_Barrier(MPI_COMM_WORLD);
}

static void ibarrier(int bytes) {
  MPI_Request request;
  (void)bytes;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The root moves on each time, or it would run ahead and the row would show a rate instead of a delay. */
static int next_root(void) {
  static int root;
  return root = (root + 1) % size;
}

static void bcast(int bytes) { MPI_Bcast(in, bytes, MPI_BYTE, next_root(), MPI_COMM_WORLD); }
static void reduce(int bytes) { MPI_Reduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, next_root(), MPI_COMM_WORLD); }
static void allreduce(int bytes) { MPI_Allreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }
static void allgather(int bytes) { MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }
static void alltoall(int bytes) { MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }

static void iallreduce(int bytes) {
  MPI_Request request;
  MPI_Iallreduce(out, in, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*operation)(int);
  } rows[] = {{"bcast", bcast},           {"reduce", reduce},       {"allreduce", allreduce},
              {"iallreduce", iallreduce}, {"allgather", allgather}, {"alltoall", alltoall}};
  start(&argc, &argv);
  out = touched((size_t)LONGEST * size);
  in = touched((size_t)LONGEST * size);
  measure("barrier", barrier, 0, 1);
  measure("ibarrier", ibarrier, 0, 1);
  for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
    measure(rows[row].name, rows[row].operation, 8, 1);
    measure(rows[row].name, rows[row].operation, 8 << 10, 1);
    measure(rows[row].name, rows[row].operation, LONGEST, 1);
  }
  return MPI_Finalize();
}
