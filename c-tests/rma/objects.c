/* What a window says of itself, and the memory of shared and dynamic windows. */
#include "windows.h"

#include <stdint.h>

static void *attribute(MPI_Win win, int key) {
  void *value = NULL;
  int found = 0;
  MPI_Win_get_attr(win, key, &value, &found);
  CHECK(found);
  return value;
}

static void predefined_attributes(enum flavor flavor) {
  const int flavors[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_SHARED,
                         MPI_WIN_FLAVOR_DYNAMIC};
  struct window w = open_window(flavor, 24 + rank);
  CHECK(attribute(w.win, MPI_WIN_BASE) == (flavor == DYNAMIC ? MPI_BOTTOM : w.base));
  CHECK_EQ(*(MPI_Aint *)attribute(w.win, MPI_WIN_SIZE), flavor == DYNAMIC ? 0 : 24 + rank);
  CHECK_EQ(*(int *)attribute(w.win, MPI_WIN_DISP_UNIT), 1);
  CHECK_EQ(*(int *)attribute(w.win, MPI_WIN_CREATE_FLAVOR), flavors[w.flavor]);
  CHECK_EQ(*(int *)attribute(w.win, MPI_WIN_MODEL), MPI_WIN_UNIFIED);
  close_window(&w);
}

static int count_deletion(MPI_Win win, int key, void *deletions, void *state) {
  (void)win, (void)key, (void)state;
  ++*(int *)deletions;
  return MPI_SUCCESS;
}

static int errors;

static void count_error(MPI_Win *win, int *code, ...) {
  (void)win, (void)code;
  errors++;
}

static void caching_names_and_handlers(void) {
  struct window w = open_window(ALLOCATED, 8);
  char name[MPI_MAX_OBJECT_NAME];
  int key, deletions = 0, length;
  MPI_Errhandler handler;
  MPI_Win_set_name(w.win, "halo");
  MPI_Win_get_name(w.win, name, &length);
  CHECK(strcmp(name, "halo") == 0 && length == 4);

  MPI_Win_get_errhandler(w.win, &handler);
  CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
  MPI_Win_create_errhandler(count_error, &handler);
  MPI_Win_set_errhandler(w.win, handler);
  MPI_Errhandler_free(&handler);
  MPI_Win_call_errhandler(w.win, MPI_ERR_OTHER);
  CHECK_CLASS(MPI_Win_lock(MPI_LOCK_SHARED, size, 0, w.win), MPI_ERR_RANK);
  CHECK_EQ(errors, 2);

  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion, &key, NULL);
  MPI_Win_set_attr(w.win, key, &deletions);
  CHECK(attribute(w.win, key) == &deletions);
  MPI_Win_delete_attr(w.win, key);
  MPI_Win_set_attr(w.win, key, &deletions);
  MPI_Win_free_keyval(&key);
  close_window(&w);
  CHECK_EQ(deletions, 2);
}

static void check_hint(MPI_Win win, const char *key, const char *expected) {
  char value[64] = "";
  int found;
  MPI_Info info;
  MPI_Win_get_info(win, &info);
  MPI_Info_get(info, key, sizeof value - 1, value, &found);
  CHECK(strcmp(value, expected) == 0);
  MPI_Info_free(&info);
}

static void hints(void) {
  MPI_Info info;
  MPI_Win win;
  void *base;
  MPI_Info_create(&info);
  MPI_Info_set(info, "no_locks", "true");
  MPI_Info_set(info, "mpi_minimum_memory_alignment", "1048576");
  MPI_Win_allocate(8, 1, info, MPI_COMM_WORLD, &base, &win);
  CHECK_EQ((uintptr_t)base % 1048576, 0);
  check_hint(win, "no_locks", "true");
  check_hint(win, "accumulate_ordering", "rar,raw,war,waw");
  MPI_Info_set(info, "accumulate_ordering", "none");
  MPI_Info_set(info, "no_such_hint", "true");
  MPI_Win_set_info(win, info);
  check_hint(win, "accumulate_ordering", "none");
  check_hint(win, "no_such_hint", "");
  MPI_Info_free(&info);
  MPI_Win_free(&win);
}

/* Rank r has r ints, so rank 0 has none. */
static void loads_and_stores(const char *may_be_apart) {
  int *own, *theirs, *end = NULL, unit;
  MPI_Aint bytes;
  MPI_Info info;
  MPI_Win win;
  MPI_Info_create(&info);
  MPI_Info_set(info, "alloc_shared_noncontig", may_be_apart);
  MPI_Win_allocate_shared(rank * (MPI_Aint)sizeof(int), sizeof(int), info, MPI_COMM_WORLD, &own, &win);
  MPI_Info_free(&info);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  for (int i = 0; i < rank; i++) own[i] = 100 * rank + i;
  settle(win);
  for (int other = 1; other < size; other++) {
    MPI_Win_shared_query(win, other, &bytes, &unit, &theirs);
    CHECK(bytes == other * (MPI_Aint)sizeof(int) && unit == sizeof(int));
    CHECK(other == 1 || theirs == end || strcmp(may_be_apart, "true") == 0);
    for (int i = 0; i < other; i++) CHECK_EQ(theirs[i], 100 * other + i);
    end = theirs + other;
  }
  MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &theirs);
  CHECK(size == 1 ? bytes == 0 : bytes == sizeof(int) && *theirs == 100);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}

/* One datatype reaches two regions of a dynamic window, with memory between them that is not attached. */
static void separate_regions(void) {
  int memory[5] = {0}, data[2] = {1, 2};
  MPI_Aint ours[2], theirs[2];
  MPI_Datatype both;
  MPI_Win win;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  for (int i = 0; i < 2; i++) {
    MPI_Win_attach(win, &memory[4 * i], sizeof(int));
    MPI_Get_address(&memory[4 * i], &ours[i]);
  }
  MPI_Sendrecv(ours, 2, MPI_AINT, previous_rank(), 0, theirs, 2, MPI_AINT, next_rank(), 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Type_create_hindexed_block(2, 1, theirs, MPI_INT, &both);
  MPI_Type_commit(&both);
  MPI_Win_fence(0, win);
  MPI_Put(data, 2, MPI_INT, next_rank(), 0, 1, both, win);
  MPI_Win_fence(0, win);
  CHECK(memory[0] == 1 && memory[1] == 0 && memory[4] == 2);
  MPI_Type_free(&both);
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  start_windows(&argc, &argv, MPI_THREAD_SINGLE);
  for (enum flavor flavor = CREATED; flavor < FLAVORS; flavor++) predefined_attributes(flavor);
  caching_names_and_handlers();
  hints();
  if (all_share_memory()) {
    loads_and_stores("false");
    loads_and_stores("true");
  }
  separate_regions();
  return finish();
}
