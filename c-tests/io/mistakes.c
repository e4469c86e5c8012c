/* Wrong arguments and failing file systems. Errors return, as they do on files unless the program says otherwise. */
#include "files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static int data[64], calls;

static void check_names(int code, int class_expected, const char *path) {
  char text[MPI_MAX_ERROR_STRING];
  int length;
  CHECK_CLASS(code, class_expected);
  MPI_Error_string(code, text, &length);
  CHECK(strstr(text, path));
}

static int try_open(const char *name, int mode) {
  MPI_File file;
  return MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file);
}

static void check_opening(void) {
  check_names(try_open("missing", MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE, "missing");
  check_names(MPI_File_delete("missing", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE, "missing");
  CHECK_CLASS(try_open(".", MPI_MODE_RDONLY), MPI_ERR_BAD_FILE);
  CHECK_CLASS(try_open("data", MPI_MODE_CREATE), MPI_ERR_AMODE);
  CHECK_CLASS(try_open("data", 1 << 20), MPI_ERR_AMODE);
  CHECK_CLASS(try_open("data", MPI_MODE_RDONLY | MPI_MODE_CREATE), MPI_ERR_AMODE);
  CHECK_CLASS(try_open("data", MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL), MPI_ERR_AMODE);
  if (size > 1) CHECK_CLASS(try_open("data", rank ? MPI_MODE_RDWR : MPI_MODE_RDONLY), MPI_ERR_NOT_SAME);

  MPI_File file = open_with(SCRATCH, "file_perm", size == 1 ? "0400" : "0600");
  check_names(try_open("data", SCRATCH | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS, "data");
  check_names(try_open(rank == size - 1 ? "missing" : "data", MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE, "missing");
  /* The superuser is refused nothing. */
  if (access("data", W_OK) != 0) check_names(try_open("data", MPI_MODE_RDWR), MPI_ERR_ACCESS, "data");
  OK(MPI_File_close(&file));
  CHECK_CLASS(MPI_File_close(&file), MPI_ERR_FILE);
}

static void check_arguments(void) {
  MPI_Request request;
  MPI_Status status;
  MPI_File file = open_scratch(), other = open_with(MPI_MODE_RDONLY, NULL, NULL);
  CHECK_CLASS(MPI_File_write(other, data, 1, MPI_INT, &status), MPI_ERR_READ_ONLY);
  CHECK_CLASS(MPI_File_set_size(other, 1), MPI_ERR_READ_ONLY);
  OK(MPI_File_close(&other));
  other = open_with(MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL, NULL, NULL);
  CHECK_CLASS(MPI_File_read_shared(other, data, 1, MPI_INT, &status), MPI_ERR_ACCESS);
  CHECK_CLASS(MPI_File_write_at(other, 0, data, 1, MPI_INT, &status), MPI_ERR_UNSUPPORTED_OPERATION);
  OK(MPI_File_close(&other));

  CHECK_CLASS(MPI_File_set_size(file, rank == 0 ? -1 : 0), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_CHAR, "native", MPI_INFO_NULL), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_File_set_view(file, -8, MPI_INT, MPI_INT, "native", MPI_INFO_NULL), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "other", MPI_INFO_NULL), MPI_ERR_UNSUPPORTED_DATAREP);
  OK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL));
  CHECK_CLASS(MPI_File_write(file, data, 3, MPI_CHAR, &status), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_File_write(file, data, -1, MPI_INT, &status), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_File_write_at(file, -1, data, 1, MPI_INT, &status), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_write_at(file, (MPI_Offset)1 << 62, data, 1, MPI_INT, &status), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_write_at_all(file, rank == 0 ? -1 : 0, data, 1, MPI_INT, &status), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_write_ordered(file, data, rank == size - 1 ? -1 : 0, MPI_INT, &status), MPI_ERR_COUNT);
  int code = MPI_File_iread_all(file, data, 0, rank == 0 ? MPI_DATATYPE_NULL : MPI_INT, &request);
  CHECK_CLASS(rank == 0 ? code : MPI_Wait(&request, &status), MPI_ERR_TYPE);
  OK(MPI_File_set_size(file, 0));
  CHECK_CLASS(MPI_File_seek(file, -1, MPI_SEEK_CUR), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_seek_shared(file, -1, MPI_SEEK_END), MPI_ERR_ARG);
  CHECK_CLASS(MPI_File_read_all_end(file, data, &status), MPI_ERR_IO);
  OK(MPI_File_read_all_begin(file, data, 1, MPI_INT));
  CHECK_CLASS(MPI_File_read_all_begin(file, data, 1, MPI_INT), MPI_ERR_IO);
  OK(MPI_File_read_all_end(file, data, &status));
  OK(MPI_File_close(&file));
}

/* A view through two blocks of ints, at these displacements. */
static int try_view(MPI_File file, int first, int second) {
  int starts[2] = {first, second};
  MPI_Datatype filetype;
  MPI_Type_create_indexed_block(2, 2, starts, MPI_INT, &filetype);
  MPI_Type_commit(&filetype);
  int code = MPI_File_set_view(file, 64, MPI_INT, filetype, "native", MPI_INFO_NULL);
  MPI_Type_free(&filetype);
  return code;
}

static void check_displacements(void) {
  MPI_File file = open_scratch(), reading = open_with(MPI_MODE_RDONLY, NULL, NULL);
  CHECK_CLASS(try_view(reading, -1, 4), MPI_ERR_IO);
  CHECK_CLASS(try_view(reading, 4, rank == 0 ? 0 : 8), MPI_ERR_IO);
  OK(try_view(reading, 0, 1));
  CHECK_CLASS(try_view(file, 0, 1), MPI_ERR_IO);
  OK(MPI_File_close(&reading));
  OK(MPI_File_close(&file));
}

/* Every rank hears of a write that only one has made, with and without an exchange. */
static void check_full_disk(void) {
  MPI_Request request;
  MPI_Status status;
  MPI_File file;
  OK(MPI_File_open(MPI_COMM_WORLD, "/dev/full", MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
  check_names(MPI_File_write(file, data, 1, MPI_INT, &status), MPI_ERR_NO_SPACE, "/dev/full");
  check_names(MPI_File_write_all(file, data, rank == size - 1, MPI_INT, &status), MPI_ERR_NO_SPACE, "/dev/full");
  view_as(file, rank * sizeof(int), MPI_INT, spaced(1, size, MPI_INT), "native");
  OK(MPI_File_iwrite_all(file, data, 64, MPI_INT, &request));
  check_names(MPI_Wait(&request, &status), MPI_ERR_NO_SPACE, "/dev/full");
  OK(MPI_File_close(&file));
}

/* The kernel writes up to the limit and reports a short count. Going on then finds the error. */
static void check_short_write(void) {
  struct rlimit old, low;
  MPI_File file = open_scratch();
  getrlimit(RLIMIT_FSIZE, &old);
  low = old;
  low.rlim_cur = 100;
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &low);
  int code = MPI_File_write(file, data, 64, MPI_INT, MPI_STATUS_IGNORE);
  setrlimit(RLIMIT_FSIZE, &old);
  check_names(code, MPI_ERR_IO, "data");
  OK(MPI_File_close(&file));
}

static void forgive(MPI_File *file, int *code, ...) {
  (void)file;
  calls++;
  *code = MPI_SUCCESS;
}

/* MPI_FILE_NULL's handler hears of failed opens, and new files inherit it. */
static void check_handlers(void) {
  MPI_Errhandler handler;
  MPI_File_create_errhandler(forgive, &handler);
  OK(MPI_File_set_errhandler(MPI_FILE_NULL, handler));
  MPI_Errhandler_free(&handler);
  OK(try_open("missing", MPI_MODE_RDONLY));
  MPI_File file = open_scratch();
  OK(MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN));
  OK(MPI_File_seek(file, -1, MPI_SEEK_SET));
  OK(MPI_File_call_errhandler(file, MPI_ERR_IO));
  OK(MPI_File_get_errhandler(file, &handler));
  CHECK(handler != MPI_ERRORS_RETURN);
  MPI_Errhandler_free(&handler);
  /* A directory takes the place of the file, so deleting it fails. */
  if (rank == 0) CHECK(unlink("data") == 0 && mkdir("data", 0700) == 0);
  OK(MPI_File_close(&file));
  CHECK_EQ(calls, 4);
  if (rank == 0) CHECK_EQ(rmdir("data"), 0);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  enter_directory();
  check_opening();
  check_arguments();
  check_displacements();
  check_full_disk();
  check_short_write();
  check_handlers();
  leave_directory();
  return finish();
}
