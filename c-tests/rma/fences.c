/* A fence completes an epoch's operations at every target before any rank begins the next, however they travel. */
#include "../check.h"

enum { ROUNDS = 60, LONGEST = 6000 };

int main(int argc, char **argv) {
  static int memory[LONGEST], values[LONGEST];
  MPI_Win window;
  start(&argc, &argv);
  MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  for (int round = 1; round <= ROUNDS; round++) {
    /* Short puts travel with their requests, longer ones after them, and the longest may need no message. */
    const int count = round % 3 == 0 ? 1 : round % 3 == 1 ? 1000 : LONGEST;
    const int writer = round % size, target = (writer + 1) % size;
    for (int i = 0; i < count; i++) values[i] = round + i;
    if (rank == writer) MPI_Put(values, count, MPI_INT, target, 0, count, MPI_INT, window);
    MPI_Win_fence(0, window);
    if (round % 4 == 0) MPI_Win_fence(0, window);
    MPI_Get(values, LONGEST, MPI_INT, target, 0, LONGEST, MPI_INT, window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < count; i++) CHECK_EQ(values[i], round + i);
  }
  MPI_Win_free(&window);
  return finish();
}
