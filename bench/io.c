/* A collective write and read of a 256 MiB array in three dimensions, under any MPI library. Each line is a row's name
 * and the microseconds of one call: the median of several. The file is the argument, or lies in the current directory.
 *
 * The `io_write` and `io_read` rows take the grid of MPI_Dims_create. The `_rows` ones reverse it, so that even two
 * ranks cut every row of the array. Opening and closing are not timed, so this measures the path to the page cache. */
#include "timing.h"

enum { REPEATS = 5 };

static const int SIZES[3] = {256, 256, 512};

static void report(const char *name, const char *suffix, double *seconds) {
  if (rank == 0) printf("%s%s %.0f\n", name, suffix, 1e6 * median(seconds, REPEATS));
}

/* When all ranks have come. */
static double now(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

static void write_and_read(const char *path, const char *suffix, const int grid[3]) {
  int lengths[3], starts[3], count = 1;
  double writes[REPEATS], reads[REPEATS];
  MPI_Datatype block;
  for (int axis = 2, rest = rank; axis >= 0; rest /= grid[axis--]) {
    int index = rest % grid[axis];
    starts[axis] = SIZES[axis] * index / grid[axis];
    lengths[axis] = SIZES[axis] * (index + 1) / grid[axis] - starts[axis];
    count *= lengths[axis];
  }
  MPI_Type_create_subarray(3, SIZES, lengths, starts, MPI_ORDER_C, MPI_DOUBLE, &block);
  MPI_Type_commit(&block);
  double *data = (double *)touched(count * sizeof *data);

  for (int repeat = 0; repeat < REPEATS; repeat++) {
    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_WORLD, path, mode, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, block, "native", MPI_INFO_NULL);
    for (int i = 0; i < count; i++) data[i] = (double)i * size + rank;
    double begun = now();
    MPI_File_write_at_all(file, 0, data, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
    writes[repeat] = now() - begun;
    for (int i = 0; i < count; i++) data[i] = -1;
    begun = now();
    MPI_File_read_at_all(file, 0, data, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
    reads[repeat] = now() - begun;
    for (int i = 0; i < count; i++) {
      if (data[i] == (double)i * size + rank) continue;
      fprintf(stderr, "rank %d read a wrong value at index %d\n", rank, i);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  report("io_write", suffix, writes);
  report("io_read", suffix, reads);
  free(data);
  MPI_Type_free(&block);
}

int main(int argc, char **argv) {
  int grid[3] = {0, 0, 0};
  start(&argc, &argv);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_Dims_create(size, 3, grid);
  const char *path = argc > 1 ? argv[1] : "io-bench.data";
  const int reversed[3] = {grid[2], grid[1], grid[0]};
  write_and_read(path, "", grid);
  write_and_read(path, "_rows", reversed);
  MPI_Finalize();
  return 0;
}
