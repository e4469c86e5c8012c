/* One-sided communication: the ranks draw tasks from a counter on rank 0, which takes no part in handing them out. */
#include <mpi.h>
#include <stdio.h>

enum { TASKS = 1000 };

int main(int argc, char **argv) {
  const long one = 1;
  long *counter, task, mine = 0, total;
  int rank;
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Win_allocate(sizeof *counter, sizeof *counter, MPI_INFO_NULL, MPI_COMM_WORLD, &counter, &window);
  *counter = 1;
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

  MPI_Win_lock_all(0, window);
  for (;;) {
    MPI_Fetch_and_op(&one, &task, MPI_LONG, 0, 0, MPI_SUM, window);
    MPI_Win_flush(0, window);
    if (task > TASKS) break;
    mine += task;
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);

  MPI_Reduce(&mine, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("Tasks 1 to %d add up to %ld\n", TASKS, total);
  return MPI_Finalize();
}
