/* One-sided latency between two ranks, under any MPI library. Each line is a row's name and its microseconds for one
 * operation and its flush: the median of several batches. Rank 1 waits in a barrier meanwhile. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_BYTES = 1 << 20, BATCHES = 15 };
enum operation { PUT, GET, FETCH_AND_OP, FENCE, PUT_AND_FENCE };

/* A batch is made to last about this many seconds. */
static const double BATCH_TIME = 0.004;

static const struct row {
  const char *name;
  enum operation operation;
  int bytes;
} ROWS[] = {
    {"put_8", PUT, 8},
    {"get_8", GET, 8},
    {"fetch_and_op_8", FETCH_AND_OP, 8},
    {"put_1M", PUT, LONG_BYTES},
    {"get_1M", GET, LONG_BYTES},
    {"fence", FENCE, 0},
    {"put_8_fence", PUT_AND_FENCE, 8},
};

static int rank;
static long *data;

static void operate(const struct row *row, MPI_Win win) {
  switch (row->operation) {
  case PUT: MPI_Put(data, row->bytes, MPI_BYTE, 1, 0, row->bytes, MPI_BYTE, win); break;
  case GET: MPI_Get(data, row->bytes, MPI_BYTE, 1, 0, row->bytes, MPI_BYTE, win); break;
  case FETCH_AND_OP: MPI_Fetch_and_op(data, data + 1, MPI_LONG, 1, 0, MPI_SUM, win); break;
  case PUT_AND_FENCE: MPI_Put(data, row->bytes, MPI_BYTE, 1 - rank, 0, row->bytes, MPI_BYTE, win); break;
  case FENCE: break;
  }
}

/* The seconds that a batch took on rank 0. */
static double time_batch(const struct row *row, int repeats, MPI_Win win) {
  double seconds = 0;
  if (row->operation >= FENCE) {
    MPI_Win_fence(0, win);
    seconds -= MPI_Wtime();
    for (int i = 0; i < repeats; i++) {
      operate(row, win);
      MPI_Win_fence(0, win);
    }
    seconds += MPI_Wtime();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  } else if (rank == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
    seconds -= MPI_Wtime();
    for (int i = 0; i < repeats; i++) {
      operate(row, win);
      MPI_Win_flush(1, win);
    }
    seconds += MPI_Wtime();
    MPI_Win_unlock(1, win);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return seconds;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void measure(const char *flavor, MPI_Win win) {
  for (const struct row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; row++) {
    double seconds[BATCHES];
    int repeats = 8;
    time_batch(row, repeats, win);
    while (time_batch(row, repeats, win) < BATCH_TIME) repeats *= 2;
    for (int batch = 0; batch < BATCHES; batch++) seconds[batch] = time_batch(row, repeats, win);
    qsort(seconds, BATCHES, sizeof *seconds, ascending);
    if (rank == 0) printf("%s_%s %.4f\n", flavor, row->name, seconds[BATCHES / 2] / repeats * 1e6);
  }
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  MPI_Win win;
  char *memory;
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  data = malloc(2 * LONG_BYTES);
  if (size != 2 || !data) {
    fprintf(stderr, "%s needs 2 ranks, and 2 MiB of memory on each\n", argv[0]);
    MPI_Abort(MPI_COMM_WORLD, 1);
    return 1;
  }
  memset(data, 1, 2 * LONG_BYTES);

  MPI_Win_allocate(LONG_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  memset(memory, 0, LONG_BYTES);
  MPI_Barrier(MPI_COMM_WORLD);
  measure("allocated", win);

  MPI_Win_create((char *)data + LONG_BYTES, LONG_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  measure("created", win);

  free(data);
  return MPI_Finalize();
}
