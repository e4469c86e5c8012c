/* Short collectives, repeated often enough that a library may change how it does them. */
#define _POSIX_C_SOURCE 200809L
#include "forms.h"
#include <time.h>

enum { LONGEST = 270, COMMUNICATORS = 72, AHEAD = 100 };

/* Terms of very different sizes, so that any other grouping gives other bits. */
static double term(int seed) { return (seed % 3 ? 1e-9 : 1e7) * (1.0 + seed) / 7.0; }

static void sums_have_the_bits_of_reduce(MPI_Comm comm, int repeat) {
  const int count = 1 + repeat * repeat % LONGEST;
  double mine[LONGEST], reduced[LONGEST], all[LONGEST + 1] = {0};
  for (int i = 0; i < count; i++) mine[i] = all[i] = term(rank * 5 + i + repeat);
  RUN(Reduce, Ireduce, mine, reduced, count, MPI_DOUBLE, MPI_SUM, repeat % size, comm);
  RUN(Bcast, Ibcast, reduced, count, MPI_DOUBLE, repeat % size, comm);
  RUN(Allreduce, Iallreduce, repeat % 2 ? MPI_IN_PLACE : mine, all, count, MPI_DOUBLE, MPI_SUM, comm);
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

/* The ranks describe the same bytes in different ways. */
static void blocks_with_gaps(MPI_Comm comm, int repeat) {
  const int mine[2] = {rank, repeat}, is_spaced = (rank + repeat) % 2;
  int all[size][4];
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  memset(all, -1, sizeof all);
  RUN(Allgather, Iallgather, mine, 2, MPI_INT, all, 2, is_spaced ? spaced : MPI_INT, comm);
  for (int i = 0; i < 2 * size; i++) CHECK_EQ(((int *)all)[i << is_spaced], i % 2 ? repeat : i / 2);
  CHECK_EQ(all[size - 1][3], -1);
  MPI_Type_free(&spaced);
}

/* As in MPICH and Open MPI, a rank that only gives goes on without waiting for the others. With few ranks, none
 * has another's bytes to pass on. */
static void givers_run_ahead(void) {
  for (int is_bcast = 0; is_bcast < 2; is_bcast++) {
    const int is_late = is_bcast ? rank != 0 : rank == 0;
    for (int other = 0; other < size && is_late; other++)
      if (!other != !rank) MPI_Recv(NULL, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < AHEAD; i++) {
      int value = rank ? -1 : i;
      if (is_bcast) MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
      else MPI_Reduce(&i, &value, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
      if (is_late) CHECK_EQ(value, is_bcast ? i : i * size);
    }
    for (int other = 0; other < size && !is_late; other++)
      if (!other != !rank) MPI_Send(NULL, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD);
  }
}

#if MPI_VERSION >= 4
static void persistent_calls_start_in_any_order(void) {
  MPI_Request requests[2];
  int value = 0, results[2];
  MPI_Allreduce_init(&value, results, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, requests);
  MPI_Allreduce_init(&value, results + 1, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, MPI_INFO_NULL, requests + 1);
  for (int repeat = 0; repeat < AHEAD; repeat++) {
    value = repeat + rank;
    for (int i = 0; i < 2; i++) MPI_Start(requests + (i + value) % 2);
    for (int i = 0; i < 2; i++) MPI_Wait(requests + i, MPI_STATUS_IGNORE);
    CHECK_EQ(results[0], repeat * size + size * (size - 1) / 2);
    CHECK_EQ(results[1], repeat + size - 1);
  }
  for (int i = 0; i < 2; i++) MPI_Request_free(requests + i);
}
#endif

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
    blocks_with_gaps(comm, repeat);
    if (repeat % 3 == 0) RUN(Barrier, Ibarrier, comm);
  }
}

int main(int argc, char **argv) {
  MPI_Comm comms[COMMUNICATORS];
  start(&argc, &argv);
  for (form = BLOCKING; form <= NONBLOCKING; form++) exercise(MPI_COMM_WORLD, 60);
  form = BLOCKING;
  if (size <= 3) givers_run_ahead();
#if MPI_VERSION >= 4
  persistent_calls_start_in_any_order();
#endif
  a_barrier_waits_for_the_last(0);
  a_barrier_waits_for_the_last(size - 1);

  /* Every other one is freed at once, so that what it held is used again, and the rest pile up. */
  for (int i = 0; i < COMMUNICATORS; i++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    exercise(comms[i], 3);
    if (i % 2) MPI_Comm_free(&comms[i]);
  }
  for (int i = 0; i < COMMUNICATORS; i += 2) {
    pairs_and_bytes(comms[i], i);
    MPI_Comm_free(&comms[i]);
  }
  return finish();
}
