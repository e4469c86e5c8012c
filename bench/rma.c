/* One-sided latency between two ranks: an operation and its flush, while the target waits in a barrier, and fences. */
#include "timing.h"

enum { LONGEST = 1 << 20 };

static char *data;
static MPI_Win win;

static void put(int bytes) {
  if (rank != 0) return;
  MPI_Put(data, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, win);
  MPI_Win_flush(1, win);
}

static void get(int bytes) {
  if (rank != 0) return;
  MPI_Get(data, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, win);
  MPI_Win_flush(1, win);
}

static void fetch_and_op(int bytes) {
  if (rank != 0) return;
  MPI_Fetch_and_op(data, data + bytes, MPI_INT64_T, 1, 0, MPI_SUM, win);
  MPI_Win_flush(1, win);
}

/* Each rank first puts so many bytes to the other. */
static void fence(int bytes) {
  if (bytes > 0) MPI_Put(data, bytes, MPI_BYTE, 1 - rank, 0, bytes, MPI_BYTE, win);
  MPI_Win_fence(0, win);
}

static void row(const char *flavor, const char *name, void (*operation)(int), int bytes) {
  char both[64];
  snprintf(both, sizeof both, "%s_%s", flavor, name);
  measure(both, operation, bytes, 1);
}

static void rows(const char *flavor) {
  if (rank == 0) MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
  row(flavor, "put", put, 8);
  row(flavor, "get", get, 8);
  row(flavor, "fetch_and_op", fetch_and_op, 8);
  row(flavor, "put", put, LONGEST);
  row(flavor, "get", get, LONGEST);
  if (rank == 0) MPI_Win_unlock(1, win);
  MPI_Win_fence(0, win);
  row(flavor, "fence", fence, 0);
  row(flavor, "fence", fence, 8);
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  char *memory;
  start(&argc, &argv);
  data = touched(2 * LONGEST);
  MPI_Win_allocate(LONGEST, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  for (int at = 0; at < LONGEST; at++) memory[at] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  rows("allocated");
  MPI_Win_create(data + LONGEST, LONGEST, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  rows("created");
  return MPI_Finalize();
}
