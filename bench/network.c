/* Speed between two ranks on two hosts, under any MPI library. Each line is a row's name and its microseconds for one
 * message or collective: the median of several batches. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIB = 1 << 20, WINDOW = 64, BATCHES = 15 };

static int rank;
static char *out, *in;

/* Each of these returns how many messages or collectives it has made. */
static int bounce(int bytes) {
  if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  return 2;
}

static int stream(int bytes) {
  static MPI_Status statuses[WINDOW];
  MPI_Request requests[WINDOW];
  int window = bytes < MIB ? WINDOW : 4;
  for (int i = 0; i < window; i++) {
    if (rank == 0) MPI_Isend(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
    if (rank == 1) MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Waitall(window, requests, statuses);
  if (rank == 1) MPI_Send(out, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(in, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return window;
}

static int allreduce(int bytes) {
  MPI_Allreduce(out, in, bytes / (int)sizeof(double), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return 1;
}

static const struct row {
  const char *name;
  int (*run)(int bytes);
  int bytes, repeats;
} ROWS[] = {
    {"latency_8", bounce, 8, 300},      {"rate_8", stream, 8, 20},           {"bandwidth_1M", stream, MIB, 3},
    {"allreduce_8", allreduce, 8, 300}, {"allreduce_1M", allreduce, MIB, 6},
};

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  out = malloc(MIB);
  in = malloc(4 * MIB);
  for (size_t i = 0; i < MIB / sizeof(double); i++) ((double *)out)[i] = 1;
  for (const struct row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; row++) {
    double times[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
      int count = 0;
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      for (int i = 0; i < row->repeats; i++) count += row->run(row->bytes);
      times[batch] = (MPI_Wtime() - start) / count * 1e6;
    }
    qsort(times, BATCHES, sizeof *times, ascending);
    if (rank == 0) printf("%s %.3f\n", row->name, times[BATCHES / 2]);
  }
  MPI_Finalize();
  return 0;
}
