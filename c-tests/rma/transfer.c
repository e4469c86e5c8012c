/* Put and Get: every length, layout and kind of epoch, and windows of awkward sizes. */
#include "windows.h"

static int value(int owner, int index) { return owner * 1000003 + index + 1; }

static int *filled(int count) {
  int *values = malloc((size_t)count * sizeof *values);
  for (int i = 0; i < count; i++) values[i] = value(rank, i);
  return values;
}

/* Either side takes every int or every second one. The lengths straddle each change of protocol. */
static void lengths_and_layouts(enum flavor flavor) {
  enum { MOST = 70001 };
  const int counts[] = {1, 2, 3, 512, 513, 4096, MOST}, next = next_rank();
  struct window w = open_window(flavor, (2 * MOST + 1) * sizeof(int));
  int *memory = w.base, *source = filled(2 * MOST), *back = filled(2 * MOST);
  for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
    for (int layouts = 0; layouts < 4; layouts++) {
      const int count = counts[c], here = 1 + layouts % 2, there = 1 + layouts / 2;
      const MPI_Aint at = w.starts[next] + (MPI_Aint)sizeof(int);
      MPI_Datatype origin, target;
      MPI_Type_vector(count, 1, here, MPI_INT, &origin);
      MPI_Type_vector(count, 1, there, MPI_INT, &target);
      MPI_Type_commit(&origin);
      MPI_Type_commit(&target);
      memset(memory, 0, (size_t)(2 * count + 1) * sizeof(int));
      memset(back, 0, (size_t)(2 * count) * sizeof(int));
      MPI_Win_fence(MPI_MODE_NOPRECEDE, w.win);
      MPI_Put(source, 1, origin, next, at, 1, target, w.win);
      MPI_Win_fence(0, w.win);
      MPI_Get(back, 1, origin, next, at, 1, target, w.win);
      MPI_Type_free(&origin);
      MPI_Type_free(&target);
      MPI_Win_fence(MPI_MODE_NOSUCCEED, w.win);
      CHECK_EQ(memory[0], 0);
      for (int i = 0; i < 2 * count; i++) {
        CHECK_EQ(memory[1 + i], i % there || i / there >= count ? 0 : value(previous_rank(), i / there * here));
        CHECK_EQ(back[i], i % here || i / here >= count ? 0 : source[i]);
      }
    }
  }
  free(source);
  free(back);
  close_window(&w);
}

static void post_and_start(enum flavor flavor) {
  struct window w = open_window(flavor, sizeof(int));
  const int next = next_rank(), previous = previous_rank();
  MPI_Group all, origins, targets;
  MPI_Win_get_group(w.win, &all);
  MPI_Group_incl(all, 1, &previous, &origins);
  MPI_Group_incl(all, 1, &next, &targets);
  for (int round = 0; round < 12; round++) {
    const int sent = value(rank, round), promise = round % 3 ? 0 : MPI_MODE_NOCHECK;
    int is_over = 0;
    MPI_Win_post(origins, promise, w.win);
    if (promise) MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_start(targets, promise, w.win);
    MPI_Put(&sent, 1, MPI_INT, next, w.starts[next], 1, MPI_INT, w.win);
    MPI_Win_complete(w.win);
    if (round % 2) MPI_Win_wait(w.win);
    while (round % 2 == 0 && !is_over) MPI_Win_test(w.win, &is_over);
    CHECK_EQ(*(int *)w.base, value(previous, round));
  }
  MPI_Win_post(MPI_GROUP_EMPTY, 0, w.win);
  MPI_Win_start(MPI_GROUP_EMPTY, 0, w.win);
  MPI_Win_complete(w.win);
  MPI_Win_wait(w.win);
  MPI_Group_free(&all);
  MPI_Group_free(&origins);
  MPI_Group_free(&targets);
  close_window(&w);
}

/* A completed request, or a local flush, frees the buffer. Then more operations are started than may be outstanding. */
static void requests_and_flushes(enum flavor flavor) {
  enum { COUNT = 20000, SINGLES = 1500 };
  struct window w = open_window(flavor, 3 * COUNT * sizeof(int));
  const int next = next_rank();
  int *memory = w.base, *data = NULL;
  MPI_Request request;
  MPI_Win_lock_all(0, w.win);
  for (int way = 0; way < 3; way++) {
    const MPI_Aint at = w.starts[next] + way * COUNT * (MPI_Aint)sizeof(int);
    free(data);
    data = filled(COUNT);
    MPI_Rput(data, COUNT, MPI_INT, next, at, COUNT, MPI_INT, w.win, &request);
    if (way == 1) MPI_Win_flush_local(next, w.win);
    if (way == 2) MPI_Win_flush_local_all(w.win);
    if (way == 0) MPI_Wait(&request, MPI_STATUS_IGNORE);
    memset(data, 0, COUNT * sizeof(int));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  settle(w.win);
  for (int i = 0; i < 3 * COUNT; i++) CHECK_EQ(memory[i], value(previous_rank(), i % COUNT));
  MPI_Rget(data, COUNT, MPI_INT, next, w.starts[next], COUNT, MPI_INT, w.win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (int i = 0; i < COUNT; i++) CHECK_EQ(data[i], value(rank, i));
  for (int i = 0; i < SINGLES; i++)
    MPI_Get(&data[i], 1, MPI_INT, next, w.starts[next] + (SINGLES - i) * (MPI_Aint)sizeof(int), 1, MPI_INT, w.win);
  MPI_Rput(data, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, w.win, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock_all(w.win);
  for (int i = 0; i < SINGLES; i++) CHECK_EQ(data[i], value(rank, SINGLES - i));
  free(data);
  close_window(&w);
}

/* Rank r has r % 3 * 5 bytes: none on some ranks, and under 16 on all. */
static void tiny_windows(enum flavor flavor) {
  const int next = next_rank(), ours = rank % 3 * 5, theirs = next % 3 * 5;
  struct window w = open_window(flavor, ours);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, w.win);
  MPI_Put("0123456789", theirs, MPI_CHAR, next, w.starts[next], theirs, MPI_CHAR, w.win);
  MPI_Win_unlock(next, w.win);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, w.win);
  CHECK(ours == 0 || memcmp(w.base, "0123456789", (size_t)ours) == 0);
  MPI_Win_unlock(rank, w.win);
  close_window(&w);
}

/* A displacement is in the target's unit, whatever the origin's is. */
static void units_that_differ(int allocates) {
  char own[64], *memory = own;
  const int unit = 1 + rank % 4 * 3;
  MPI_Win win;
  if (allocates) MPI_Win_allocate(sizeof own, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  if (!allocates) MPI_Win_create(own, sizeof own, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  memset(memory, 0, sizeof own);
  MPI_Win_fence(0, win);
  MPI_Put("x", 1, MPI_CHAR, next_rank(), 5, 1, MPI_CHAR, win);
  MPI_Win_fence(0, win);
  for (int i = 0; i < (int)sizeof own; i++) CHECK_EQ(memory[i], i == 5 * unit ? 'x' : 0);
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  start_windows(&argc, &argv, MPI_THREAD_SINGLE);
  for (enum flavor flavor = CREATED; flavor < FLAVORS; flavor++) {
    lengths_and_layouts(flavor);
    post_and_start(flavor);
    requests_and_flushes(flavor);
    tiny_windows(flavor);
  }
  units_that_differ(0);
  units_that_differ(1);
  return finish();
}
