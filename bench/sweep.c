/* Looks for cliffs. It times messages, and each collective in its blocking and nonblocking form, at every power of two
 * and just past each length at which Ferry changes its way. A row's size is that of one rank's block. */
#define BATCHES 5
#define BATCH_TIME 0.0004
#include "timing.h"

enum { LONGEST = 4 << 20 };
static const int PAST_THRESHOLDS[] = {40, 56, 520, 1032, 2056, 4088, 16392, 65544};

#define WORLD MPI_COMM_WORLD

static char *out, *in;
static int is_nonblocking, root;
static MPI_Request request;

/* The root moves on each time, or it would run ahead and the row would show a rate instead of a delay. */
#define ROW(name, blocking, nonblocking, ...)            \
  static void name(int bytes) {                          \
    root = (root + 1) % size;                            \
    if (is_nonblocking) {                                \
      MPI_##nonblocking(__VA_ARGS__, WORLD, &request);   \
      MPI_Wait(&request, MPI_STATUS_IGNORE);             \
    } else {                                             \
      MPI_##blocking(__VA_ARGS__, WORLD);                \
    }                                                    \
  }
#define BLOCKS out, bytes, MPI_BYTE, in, bytes, MPI_BYTE
#define SUM out, in, bytes / 8, MPI_DOUBLE, MPI_SUM

ROW(bcast, Bcast, Ibcast, in, bytes, MPI_BYTE, root)
ROW(gather, Gather, Igather, BLOCKS, root)
ROW(scatter, Scatter, Iscatter, BLOCKS, root)
ROW(allgather, Allgather, Iallgather, BLOCKS)
ROW(alltoall, Alltoall, Ialltoall, BLOCKS)
ROW(reduce, Reduce, Ireduce, SUM, root)
ROW(allreduce, Allreduce, Iallreduce, SUM)
ROW(reduce_scatter, Reduce_scatter_block, Ireduce_scatter_block, SUM)
ROW(scan, Scan, Iscan, SUM)
ROW(exscan, Exscan, Iexscan, SUM)

/* A ping-pong, or in the nonblocking form an exchange. */
static void send(int bytes) {
  if (rank > 1) return;
  if (is_nonblocking) MPI_Isend(out, bytes, MPI_BYTE, 1 - rank, 0, WORLD, &request);
  else if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, WORLD);
  MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
  if (is_nonblocking) MPI_Wait(&request, MPI_STATUS_IGNORE);
  else if (rank == 1) MPI_Send(out, bytes, MPI_BYTE, 0, 0, WORLD);
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*operation)(int);
  } rows[] = {{"isend", send},         {"ibcast", bcast},         {"igather", gather},
              {"iscatter", scatter},   {"iallgather", allgather}, {"ialltoall", alltoall},
              {"ireduce", reduce},     {"iallreduce", allreduce}, {"ireduce_scatter", reduce_scatter},
              {"iscan", scan},         {"iexscan", exscan}};
  start(&argc, &argv);
  out = touched((size_t)LONGEST * size);
  in = touched((size_t)LONGEST * size);
  for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
    for (is_nonblocking = 0; is_nonblocking < 2; is_nonblocking++) {
      const char *name = rows[row].name + !is_nonblocking;
      for (int bytes = 8; bytes <= LONGEST; bytes *= 2) measure(name, rows[row].operation, bytes, 1);
      for (size_t i = 0; i < sizeof PAST_THRESHOLDS / sizeof *PAST_THRESHOLDS; i++)
        measure(name, rows[row].operation, PAST_THRESHOLDS[i], 1);
    }
  }
  return MPI_Finalize();
}
