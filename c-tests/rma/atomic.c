/* Accumulation and locks: atomic whichever way each origin goes about it, and in order. */
#include "windows.h"

#include <pthread.h>
#include <time.h>

enum { ROUNDS = 60, THREADS = 3 };

static void add_by_swapping(const struct window *w) {
  long seen = 0, expected, sum;
  do {
    expected = seen;
    sum = expected + 1;
    MPI_Compare_and_swap(&sum, &expected, &seen, MPI_LONG, 0, w->starts[0], w->win);
    MPI_Win_flush(0, w->win);
  } while (seen != expected);
}

/* Some ranks add to a counter by atomics under a shared lock, while others read and write it under an exclusive one. */
static void counter(enum flavor flavor) {
  struct window w = open_window(flavor, sizeof(long));
  const long one = 1;
  long seen;
  for (int round = 0; round < ROUNDS; round++) {
    const int is_exclusive = (rank + round / 10) % 2;
    MPI_Win_lock(is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, 0, 0, w.win);
    if (is_exclusive) {
      MPI_Get(&seen, 1, MPI_LONG, 0, w.starts[0], 1, MPI_LONG, w.win);
      MPI_Win_flush(0, w.win);
      seen++;
      MPI_Put(&seen, 1, MPI_LONG, 0, w.starts[0], 1, MPI_LONG, w.win);
    } else if (round < ROUNDS / 2) {
      MPI_Fetch_and_op(&one, &seen, MPI_LONG, 0, w.starts[0], MPI_SUM, w.win);
    } else {
      add_by_swapping(&w);
    }
    MPI_Win_unlock(0, w.win);
    if (round + 1 == ROUNDS / 2) MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, w.win);
  MPI_Fetch_and_op(NULL, &seen, MPI_LONG, 0, w.starts[0], MPI_NO_OP, w.win);
  MPI_Win_unlock(0, w.win);
  CHECK_EQ(seen, ROUNDS * size);
  close_window(&w);
}

/* Long, strided and single additions meet on the same elements. */
static void long_meets_short(enum flavor flavor) {
  enum { COUNT = 40000, TURNS = 4 };
  struct window w = open_window(flavor, COUNT * sizeof(double));
  double *memory = w.base, *ones = malloc(COUNT * sizeof *ones), *old = malloc(COUNT * sizeof *old);
  MPI_Datatype evens;
  MPI_Request request;
  MPI_Type_vector(COUNT / 2, 1, 2, MPI_DOUBLE, &evens);
  MPI_Type_commit(&evens);
  for (int i = 0; i < COUNT; i++) ones[i] = 1;
  MPI_Win_lock_all(0, w.win);
  for (int turn = 0; turn < TURNS; turn++) {
    MPI_Raccumulate(ones, COUNT / 2, MPI_DOUBLE, 0, w.starts[0], 1, evens, MPI_SUM, w.win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < ROUNDS; i++) MPI_Accumulate(ones, 1, MPI_DOUBLE, 0, w.starts[0], 1, MPI_DOUBLE, MPI_SUM, w.win);
    MPI_Rget_accumulate(ones, COUNT, MPI_DOUBLE, old, COUNT, MPI_DOUBLE, 0, w.starts[0], COUNT, MPI_DOUBLE, MPI_SUM,
                        w.win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT; i++) CHECK(old[i] >= (i % 2 ? turn : 2 * turn + 1));
  }
  settle(w.win);
  for (int i = 0; rank == 0 && i < COUNT; i++) CHECK_EQ(memory[i], size * TURNS * (2 - i % 2 + (i ? 0 : ROUNDS)));
  MPI_Win_unlock_all(w.win);
  MPI_Type_free(&evens);
  free(ones);
  free(old);
  close_window(&w);
}

/* With no flush between them, a short accumulation does not overtake a long one. */
static void order(enum flavor flavor) {
  enum { COUNT = 70000 };
  struct window w = open_window(flavor, COUNT * sizeof(int));
  const int next = next_rank(), seven = 7;
  const MPI_Aint last = w.starts[next] + (COUNT - 1) * (MPI_Aint)sizeof(int);
  int *data = malloc(COUNT * sizeof *data), before, after;
  for (int i = 0; i < COUNT; i++) data[i] = i;
  MPI_Win_lock(MPI_LOCK_SHARED, next, MPI_MODE_NOCHECK, w.win);
  MPI_Accumulate(data, COUNT, MPI_INT, next, w.starts[next], COUNT, MPI_INT, MPI_REPLACE, w.win);
  MPI_Fetch_and_op(&seven, &before, MPI_INT, next, last, MPI_REPLACE, w.win);
  MPI_Get_accumulate(NULL, 0, MPI_INT, &after, 1, MPI_INT, next, last, 1, MPI_INT, MPI_NO_OP, w.win);
  MPI_Win_unlock(next, w.win);
  CHECK_EQ(before, COUNT - 1);
  CHECK_EQ(after, 7);
  free(data);
  close_window(&w);
}

/* A pair's size is not its extent, and does not divide a power of two. */
static void pairs(enum flavor flavor) {
  enum { COUNT = 23000 };
  struct pair {
    double value;
    int owner;
  } *memory, *data = calloc(COUNT, sizeof *data);
  struct window w = open_window(flavor, COUNT * sizeof *data);
  memory = w.base;
  for (int i = 0; i < COUNT; i++) data[i] = (struct pair){1 + (i % size == rank), rank};
  MPI_Win_fence(0, w.win);
  MPI_Accumulate(data, COUNT, MPI_DOUBLE_INT, 0, w.starts[0], COUNT, MPI_DOUBLE_INT, MPI_MAXLOC, w.win);
  MPI_Win_fence(0, w.win);
  for (int i = 0; rank == 0 && i < COUNT; i++) CHECK(memory[i].value == 2 && memory[i].owner == i % size);
  free(data);
  close_window(&w);
}

/* Rank 0 makes no MPI call until the others' epochs, locks included, have finished. */
static void target_computes(enum flavor flavor) {
  struct window w = open_window(flavor, 2 * sizeof(int));
  volatile int *memory = w.base;
  const int one = 1;
  const struct timespec moment = {0, 100000};
  while (rank == 0 && memory[1] != size - 1) nanosleep(&moment, NULL);
  for (int word = 0; rank != 0 && word < 2; word++) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win);
    MPI_Accumulate(&one, 1, MPI_INT, 0, w.starts[0] + word * (MPI_Aint)sizeof(int), 1, MPI_INT, MPI_SUM, w.win);
    MPI_Win_unlock(0, w.win);
  }
  if (rank == 0) CHECK_EQ(memory[0], size - 1);
  close_window(&w);
}

static void *count_up(void *window) {
  const struct window *w = window;
  const long one = 1;
  long last = -1;
  for (int round = 0; round < ROUNDS; round++) {
    long seen = -1;
    MPI_Fetch_and_op(&one, &seen, MPI_LONG, next_rank(), w->starts[next_rank()], MPI_SUM, w->win);
    if (round % 2) MPI_Win_flush(next_rank(), w->win);
    if (round % 2 == 0) MPI_Win_flush_all(w->win);
    CHECK(seen > last);
    last = seen;
  }
  return NULL;
}

static void threads_share_an_epoch(enum flavor flavor) {
  struct window w = open_window(flavor, sizeof(long));
  pthread_t threads[THREADS];
  MPI_Win_lock_all(0, w.win);
  for (int i = 0; i < THREADS; i++) CHECK_EQ(pthread_create(&threads[i], NULL, count_up, &w), 0);
  for (int i = 0; i < THREADS; i++) CHECK_EQ(pthread_join(threads[i], NULL), 0);
  settle(w.win);
  CHECK_EQ(*(long *)w.base, THREADS * ROUNDS);
  MPI_Win_unlock_all(w.win);
  close_window(&w);
}

int main(int argc, char **argv) {
  start_windows(&argc, &argv, MPI_THREAD_MULTIPLE);
  for (enum flavor flavor = CREATED; flavor < FLAVORS; flavor++) {
    counter(flavor);
    long_meets_short(flavor);
    order(flavor);
    pairs(flavor);
    target_computes(flavor);
    threads_share_an_epoch(flavor);
  }
  return finish();
}
