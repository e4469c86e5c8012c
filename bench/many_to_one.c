/* What contention costs as a job grows: a message when all ranks send to one, and a turn at a lock that all want.
 *
 *   mpiexec -n 1024 many_to_one [MESSAGES [LOCKS]]       for each rank
 *
 * Ranks outnumber cores here, so it gives the processor time of the whole job and not the time on the clock.
 */
#include "timing.h"
#include <sys/resource.h>

static MPI_Win window;

static void message(int count) {
  double value = 0;
  if (rank != 0) {
    for (int i = 0; i < count; i++) MPI_Send(&value, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    return;
  }
  for (long i = 0; i < (long)count * (size - 1); i++)
    MPI_Recv(&value, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void lock(int count) {
  const double one = 1;
  for (int i = 0; rank != 0 && i < count; i++) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Accumulate(&one, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_unlock(0, window);
  }
}

/* Adds this process's microseconds and context switches so far. */
static void add_usage(double costs[2], int sign) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  costs[0] += sign * (1e6 * (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
  costs[1] += sign * (double)(usage.ru_nvcsw + usage.ru_nivcsw);
}

/* The cost includes the barrier that ends it, in which the ranks that are done wait for the others. */
static void measure_job(const char *name, void (*operation)(int), int count) {
  double costs[2] = {0, 0}, sums[2], operations = (double)count * (size - 1);
  operation(1);
  MPI_Barrier(MPI_COMM_WORLD);
  add_usage(costs, -1);
  operation(count);
  MPI_Barrier(MPI_COMM_WORLD);
  add_usage(costs, 1);
  MPI_Reduce(costs, sums, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%s_%d_ranks %.4f\n%s_switches %.4f\n", name, size, sums[0] / operations, name, sums[1] / operations);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  const int messages = argc > 1 ? atoi(argv[1]) : 2000, locks = argc > 2 ? atoi(argv[2]) : 20;
  if (size < 2 || messages < 0 || locks < 0) {
    if (rank == 0) fputs("usage: mpiexec -n RANKS many_to_one [MESSAGES [LOCKS]], with at least 2 ranks\n", stderr);
    MPI_Finalize();
    return 2;
  }
  if (messages > 0) measure_job("message", message, messages);
  if (locks > 0) {
    double *memory;
    MPI_Win_allocate(sizeof *memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    *memory = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    measure_job("lock", lock, locks);
    MPI_Win_free(&window);
  }
  return MPI_Finalize();
}
