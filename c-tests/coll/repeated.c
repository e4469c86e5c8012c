/* Short barriers and allreduces, repeated often enough that a library may change how it does them. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include <time.h>

enum { LONGEST = 17, COMMUNICATORS = 36 };

/* Terms of very different sizes, so that any other grouping gives other bits. */
static double term(int seed) { return (seed % 3 ? 1e-9 : 1e7) * (1.0 + seed) / 7.0; }

static void sums_have_the_bits_of_reduce(MPI_Comm comm, int repeat) {
  const int count = 1 + repeat % LONGEST;
  double mine[LONGEST], reduced[LONGEST], all[LONGEST + 1] = {0};
  for (int i = 0; i < count; i++) mine[i] = all[i] = term(rank * 5 + i + repeat);
  MPI_Reduce(mine, reduced, count, MPI_DOUBLE, MPI_SUM, 0, comm);
  MPI_Bcast(reduced, count, MPI_DOUBLE, 0, comm);
  MPI_Allreduce(repeat % 2 ? MPI_IN_PLACE : mine, all, count, MPI_DOUBLE, MPI_SUM, comm);
  CHECK(memcmp(all, reduced, count * sizeof *all) == 0);
  CHECK(all[count] == 0);
}

static void pairs_and_bytes(MPI_Comm comm, int repeat) {
  const int mine[2] = {(rank + repeat) % size, rank};
  const unsigned char bit = 1 << rank % 8;
  int least[2];
  unsigned char bits;
  MPI_Allreduce(mine, least, 1, MPI_2INT, MPI_MINLOC, comm);
  CHECK_EQ((least[1] + repeat) % size, 0);
  MPI_Allreduce(&bit, &bits, 1, MPI_BYTE, MPI_BOR, comm);
  CHECK_EQ(bits, size < 8 ? (1 << size) - 1 : 255);
}

/* The others have long fallen asleep when the last rank comes, and its message must move while they wait. */
static void a_barrier_waits_for_the_last(int last) {
  const struct timespec pause = {0, 20 * 1000 * 1000};
  MPI_Request request;
  int done = 0;
  if (rank == last) {
    nanosleep(&pause, NULL);
    for (int other = 0; other < size; other++)
      if (other != rank) MPI_Ssend(NULL, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    return;
  }
  MPI_Irecv(NULL, 0, MPI_BYTE, last, 0, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  CHECK(done);
}

static void exercise(MPI_Comm comm, int repeats) {
  for (int repeat = 0; repeat < repeats; repeat++) {
    sums_have_the_bits_of_reduce(comm, repeat);
    pairs_and_bytes(comm, repeat);
    if (repeat % 3 == 0) MPI_Barrier(comm);
  }
}

int main(int argc, char **argv) {
  MPI_Comm comms[COMMUNICATORS];
  start(&argc, &argv);
  exercise(MPI_COMM_WORLD, 3 * LONGEST);
  a_barrier_waits_for_the_last(0);
  a_barrier_waits_for_the_last(size - 1);

  /* Every other one is freed at once, so that what it held is used again, and the rest pile up. */
  for (int i = 0; i < COMMUNICATORS; i++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    exercise(comms[i], 4);
    if (i % 2) MPI_Comm_free(&comms[i]);
  }
  for (int i = 0; i < COMMUNICATORS; i += 2) {
    pairs_and_bytes(comms[i], i);
    MPI_Comm_free(&comms[i]);
  }
  return finish();
}
