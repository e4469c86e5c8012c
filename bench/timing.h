/* What the benchmarks share. Each prints a line for each row: its name, and the microseconds of one operation. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 11 };

/* A batch is made to last about this many seconds. */
static const double BATCH_TIME = 0.003;

static int rank, size;

static void start(int *argc, char ***argv) {
  MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

static inline char *touched(size_t bytes) {
  char *memory = aligned_alloc(4096, bytes);
  if (!memory) {
    perror("aligned_alloc");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  /* Untouched pages would all be the kernel's one page of zeros, which is always in the cache. */
  for (size_t at = 0; at < bytes; at++) ((volatile char *)memory)[at] = 0;
  return memory;
}

/* The seconds that the slowest rank took. */
static double time_batch(void (*operation)(int), int bytes, int repeats) {
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = -MPI_Wtime();
  for (int i = 0; i < repeats; i++) operation(bytes);
  seconds += MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static int ascending(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return values[count / 2];
}

/* Prints the median of several batches, for one of the `parts` like steps that the operation has. */
static inline void measure(const char *name, void (*operation)(int), int bytes, int parts) {
  double seconds[BATCHES];
  int repeats = 1;
  time_batch(operation, bytes, 2);
  while (time_batch(operation, bytes, repeats) < BATCH_TIME) repeats *= 2;
  for (int batch = 0; batch < BATCHES; batch++) seconds[batch] = time_batch(operation, bytes, repeats);
  if (rank == 0) printf("%s_%d %.4f\n", name, bytes, median(seconds, BATCHES) / repeats / parts * 1e6);
}
