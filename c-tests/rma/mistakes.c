/* Erroneous one-sided calls fail with their class, change nothing, and leave the window usable. */
#include "windows.h"

#include <stdint.h>

enum { COUNT = 70000 };
static int data[COUNT], fetched[COUNT];

/* Only its target knows a dynamic window's bounds, so there the flush reports the mistake. */
#define CHECK_OUTSIDE(call)                                                                                            \
  do {                                                                                                                 \
    const int code = (call), later = MPI_Win_flush(next, w.win);                                                       \
    CHECK_CLASS(code == MPI_SUCCESS && flavor == DYNAMIC ? later : code, MPI_ERR_RMA_RANGE);                           \
  } while (0)

static void ranges(enum flavor flavor) {
  struct window w = open_window(flavor, sizeof data);
  const int next = next_rank(), counts[] = {1, COUNT};
  const MPI_Aint first = w.starts[next], end = first + (MPI_Aint)sizeof data;
  MPI_Datatype backwards;
  MPI_Type_vector(2, 1, -2, MPI_INT, &backwards);
  MPI_Type_commit(&backwards);
  MPI_Win_set_errhandler(w.win, MPI_ERRORS_RETURN);
  MPI_Win_lock_all(0, w.win);
  for (int c = 0; c < 2; c++) {
    const int n = counts[c];
    const MPI_Aint places[] = {first - 1, end - n * (MPI_Aint)sizeof(int) + 1, INTPTR_MAX, INTPTR_MIN};
    for (int p = 0; p < 4; p++) {
      const MPI_Aint at = places[p];
      CHECK_OUTSIDE(MPI_Put(data, n, MPI_INT, next, at, n, MPI_INT, w.win));
      CHECK_OUTSIDE(MPI_Get(fetched, n, MPI_INT, next, at, n, MPI_INT, w.win));
      CHECK_OUTSIDE(MPI_Accumulate(data, n, MPI_INT, next, at, n, MPI_INT, MPI_SUM, w.win));
      CHECK_OUTSIDE(MPI_Get_accumulate(data, n, MPI_INT, fetched, n, MPI_INT, next, at, n, MPI_INT, MPI_SUM, w.win));
    }
  }
  CHECK_OUTSIDE(MPI_Put(data, 2, MPI_INT, next, first + 4, 1, backwards, w.win));
  CHECK_OUTSIDE(MPI_Fetch_and_op(data, fetched, MPI_INT, next, end, MPI_SUM, w.win));
  CHECK_OUTSIDE(MPI_Compare_and_swap(data, data + 1, fetched, MPI_INT, next, end, w.win));
  CHECK_CLASS(MPI_Put(data, 1, MPI_INT, next, end - 4, 1, MPI_INT, w.win), MPI_SUCCESS);
  CHECK_CLASS(MPI_Win_flush(next, w.win), MPI_SUCCESS);
  settle(w.win);
  for (int i = 0; i < COUNT; i++) CHECK(((int *)w.base)[i] == (i == COUNT - 1) && fetched[i] == 0);
  MPI_Win_unlock_all(w.win);
  MPI_Type_free(&backwards);
  close_window(&w);
}

static void epochs(MPI_Win win) {
  const int next = next_rank();
  int flag;
  MPI_Win copy = win;
  CHECK_CLASS(MPI_Put(data, 1, MPI_INT, next, 0, 1, MPI_INT, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_unlock(next, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_unlock_all(win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_flush(next, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_flush_all(win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_complete(win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_wait(win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_test(win, &flag), MPI_ERR_RMA_SYNC);

  MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win);
  CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Get(fetched, 1, MPI_INT, rank, 0, 1, MPI_INT, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_lock_all(0, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_start(MPI_GROUP_EMPTY, 0, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_fence(0, win), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_free(&copy), MPI_ERR_RMA_SYNC);
  CHECK_CLASS(MPI_Win_unlock(next, win), MPI_SUCCESS);

  MPI_Win_fence(0, win);
  MPI_Put(data, 1, MPI_INT, next, 0, 1, MPI_INT, win);
  CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win), MPI_ERR_RMA_SYNC);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  CHECK_CLASS(MPI_Put(data, 1, MPI_INT, next, 0, 1, MPI_INT, win), MPI_ERR_RMA_SYNC);
}

static void arguments(MPI_Win win) {
  MPI_Win_lock_all(0, win);
  CHECK_CLASS(MPI_Put(data, 1, MPI_INT, size, 0, 1, MPI_INT, win), MPI_ERR_RANK);
  CHECK_CLASS(MPI_Put(data, 2, MPI_INT, 0, 0, 1, MPI_INT, win), MPI_ERR_TRUNCATE);
  CHECK_CLASS(MPI_Get(fetched, 1, MPI_INT, 0, 0, 2, MPI_INT, win), MPI_ERR_TRUNCATE);
  CHECK_CLASS(MPI_Accumulate(data, 1, MPI_INT, 0, 0, 1, MPI_FLOAT, MPI_SUM, win), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Accumulate(data, 1, MPI_FLOAT, 0, 0, 1, MPI_FLOAT, MPI_BAND, win), MPI_ERR_OP);
  CHECK_CLASS(MPI_Accumulate(data, 0, MPI_BYTE, 0, 0, 0, MPI_BYTE, MPI_SUM, win), MPI_SUCCESS);
  CHECK_CLASS(MPI_Accumulate(data, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_NO_OP, win), MPI_ERR_OP);
  CHECK_CLASS(MPI_Compare_and_swap(data, data + 1, fetched, MPI_FLOAT, 0, 0, win), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Win_attach(win, data, 4), MPI_ERR_RMA_FLAVOR);
  MPI_Win_unlock_all(win);
}

static void memory(void) {
  MPI_Win win;
  MPI_Aint bytes;
  void *base;
  int unit;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_Win_create(data, -1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_SIZE);
  CHECK_CLASS(MPI_Win_create(data, 4, 0, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_DISP);
  /* One rank asks for too much, and no other is left waiting. */
  bytes = rank == 1 ? INTPTR_MAX / 2 : 8;
  CHECK_CLASS(MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win), MPI_ERR_NO_MEM);
  CHECK_CLASS(MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win),
              all_share_memory() ? MPI_ERR_NO_MEM : MPI_ERR_RMA_SHARED);

  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_Win_attach(win, data + 2, 8), MPI_SUCCESS);
  CHECK_CLASS(MPI_Win_attach(win, data + 1, 8), MPI_ERR_RMA_ATTACH);
  CHECK_CLASS(MPI_Win_attach(win, data + 3, 8), MPI_ERR_RMA_ATTACH);
  CHECK_CLASS(MPI_Win_attach(win, data, 8), MPI_SUCCESS);
  CHECK_CLASS(MPI_Win_detach(win, data + 1), MPI_ERR_BASE);
  CHECK_CLASS(MPI_Win_shared_query(win, 0, &bytes, &unit, &base), MPI_ERR_RMA_FLAVOR);
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  struct window w;
  start_windows(&argc, &argv, MPI_THREAD_SINGLE);
  for (int i = 0; i < COUNT; i++) data[i] = 1;
  for (enum flavor flavor = CREATED; flavor < FLAVORS; flavor++) ranges(flavor);
  w = open_window(CREATED, 8);
  MPI_Win_set_errhandler(w.win, MPI_ERRORS_RETURN);
  epochs(w.win);
  arguments(w.win);
  close_window(&w);
  memory();
  return finish();
}
