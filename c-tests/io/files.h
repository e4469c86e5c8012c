/* What the tests of I/O share. Each job works in a directory of its own, which must be empty at the end. */
#ifndef FILES_H
#define FILES_H

#define _POSIX_C_SOURCE 200809L
#include <unistd.h>

#include "../check.h"

#define OK(call) CHECK_CLASS(call, MPI_SUCCESS)

enum { SCRATCH = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE };

static char directory[1024];

static inline void enter_directory(void) {
  if (rank == 0) {
    snprintf(directory, sizeof directory, "%s/ferry-io-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    CHECK(mkdtemp(directory));
  }
  MPI_Bcast(directory, sizeof directory, MPI_CHAR, 0, MPI_COMM_WORLD);
  CHECK_EQ(chdir(directory), 0);
}

static inline void leave_directory(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) CHECK_EQ(rmdir(directory), 0);
}

/* Opens the file "data" on all ranks, with one hint if `key` is not null. */
static inline MPI_File open_with(int mode, const char *key, const char *value) {
  MPI_File file;
  MPI_Info info;
  MPI_Info_create(&info);
  if (key) MPI_Info_set(info, key, value);
  OK(MPI_File_open(MPI_COMM_WORLD, "data", mode, info, &file));
  MPI_Info_free(&info);
  return file;
}

static inline MPI_File open_scratch(void) { return open_with(SCRATCH, NULL, NULL); }

/* Makes each rank's writes visible to all. */
static inline void publish(MPI_File file) {
  OK(MPI_File_sync(file));
  MPI_Barrier(MPI_COMM_WORLD);
  OK(MPI_File_sync(file));
}

/* Reads "data" without MPI, and gives its length. No rank goes on before all have read. */
static inline size_t read_plainly(void *bytes, size_t room) {
  FILE *plain = fopen("data", "rb");
  CHECK(plain);
  size_t length = fread(bytes, 1, room, plain);
  fclose(plain);
  MPI_Barrier(MPI_COMM_WORLD);
  return length;
}

static inline int count_of(const MPI_Status *status, MPI_Datatype type) {
  int count;
  MPI_Get_count(status, type, &count);
  return count;
}

/* A committed type of `length` items at the start of every `period`. */
static inline MPI_Datatype spaced(int length, int period, MPI_Datatype item) {
  MPI_Datatype block, type;
  MPI_Aint lb, extent;
  MPI_Type_get_extent(item, &lb, &extent);
  MPI_Type_contiguous(length, item, &block);
  MPI_Type_create_resized(block, 0, period * extent, &type);
  MPI_Type_commit(&type);
  MPI_Type_free(&block);
  return type;
}

/* Frees the filetype. */
static inline void view_as(MPI_File file, MPI_Offset start, MPI_Datatype etype, MPI_Datatype filetype, const char *name) {
  OK(MPI_File_set_view(file, start, etype, filetype, name, MPI_INFO_NULL));
  MPI_Type_free(&filetype);
}

#endif
