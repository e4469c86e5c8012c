/* Windows of every flavour behind one face, so that each case runs on all of them. */
#ifndef WINDOWS_H
#define WINDOWS_H

#define _POSIX_C_SOURCE 200809L
#include "../check.h"

/* A window need not begin where its block does. */
enum { SLACK = 1000 };

enum flavor { CREATED, CREATED_ON_ALLOC_MEM, ALLOCATED, SHARED, DYNAMIC, FLAVORS };

struct window {
  MPI_Win win;
  enum flavor flavor;
  void *base;
  /* The displacement of each rank's first byte. The unit is one byte. */
  MPI_Aint *starts;
};

/* With the argument "mixed", Ferry's odd ranks use messages, so one target has origins on both paths. */
static inline void start_windows(int *argc, char ***argv, int thread_level) {
  const char *own = getenv("PMI_RANK");
  int provided;
  if (*argc > 1 && strcmp((*argv)[1], "mixed") == 0 && own && atoi(own) % 2) setenv("FERRY_MAP_WINDOWS", "off", 1);
  CHECK_EQ(MPI_Init_thread(argc, argv, thread_level, &provided), MPI_SUCCESS);
  CHECK(provided >= thread_level);
  started();
}

static inline int all_share_memory(void) {
  MPI_Comm host;
  int neighbours;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  MPI_Comm_free(&host);
  return neighbours == size;
}

/* Its bytes are zero. */
static inline struct window open_window(enum flavor flavor, MPI_Aint bytes) {
  struct window w;
  MPI_Aint first = 0;
  w.flavor = flavor == SHARED && !all_share_memory() ? ALLOCATED : flavor;
  switch (w.flavor) {
  case CREATED:
    w.base = malloc((size_t)bytes + 1);
    MPI_Win_create(w.base, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &w.win);
    break;
  case CREATED_ON_ALLOC_MEM:
    MPI_Alloc_mem(bytes + SLACK, MPI_INFO_NULL, &w.base);
    w.base = (char *)w.base + SLACK;
    MPI_Win_create(w.base, bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &w.win);
    break;
  case ALLOCATED: MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &w.base, &w.win); break;
  case SHARED: MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &w.base, &w.win); break;
  default:
    w.base = malloc((size_t)bytes + 1);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &w.win);
    MPI_Win_attach(w.win, w.base, bytes);
    MPI_Get_address(w.base, &first);
  }
  if (bytes > 0) memset(w.base, 0, (size_t)bytes);
  w.starts = (MPI_Aint *)malloc((size_t)size * sizeof *w.starts);
  MPI_Allgather(&first, 1, MPI_AINT, w.starts, 1, MPI_AINT, MPI_COMM_WORLD);
  return w;
}

static inline void close_window(struct window *w) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (w->flavor == DYNAMIC) CHECK_EQ(MPI_Win_detach(w->win, w->base), MPI_SUCCESS);
  CHECK_EQ(MPI_Win_free(&w->win), MPI_SUCCESS);
  CHECK(w->win == MPI_WIN_NULL);
  if (w->flavor == CREATED || w->flavor == DYNAMIC) free(w->base);
  if (w->flavor == CREATED_ON_ALLOC_MEM) MPI_Free_mem((char *)w->base - SLACK);
  free(w->starts);
}

/* Within MPI_Win_lock_all: afterwards everyone sees all that anyone did before. */
static inline void settle(MPI_Win win) {
  MPI_Win_flush_all(win);
  MPI_Win_sync(win);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_sync(win);
}

static inline int next_rank(void) { return (rank + 1) % size; }
static inline int previous_rank(void) { return (rank + size - 1) % size; }

#endif
