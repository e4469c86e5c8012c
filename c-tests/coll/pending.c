/* Nonblocking and persistent collectives: many at once, in any order, and outliving their arguments. */
#include "../check.h"

#define WORLD MPI_COMM_WORLD

static void many_complete_in_any_order(void) {
  enum { MANY = 100000 };
  static int sums[MANY];
  static MPI_Request requests[MANY];
  int token = rank;
  for (int i = 0; i < MANY; i++) {
    sums[i] = i + rank;
    MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, WORLD, &requests[i]);
  }
  MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
  CHECK_EQ(token, (rank + size - 1) % size);
  MPI_Barrier(WORLD);
  for (int turn = 0; turn < MANY; turn++) {
    int i = rank % 2 ? turn : MANY - 1 - turn;
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    CHECK_EQ(sums[i], i * size + size * (size - 1) / 2);
  }
}

/* The last rank joins only after it has heard that the first has started. */
static void starting_is_local(void) {
  MPI_Request request;
  int done;
  if (rank == size - 1) MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Ibarrier(WORLD, &request);
  if (rank == 0) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    CHECK(!done);
    MPI_Send(NULL, 0, MPI_INT, size - 1, 0, WORLD);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void add_pairs(void *in, void *inout, int *count, MPI_Datatype *type) {
  (void)type;
  for (int i = 0; i < 2 * *count; i++) ((int *)inout)[i] += ((int *)in)[i];
}

static void arguments_may_be_freed(void) {
  MPI_Comm comm;
  MPI_Datatype pair;
  MPI_Op op;
  MPI_Request request;
  int sums[2] = {1, 2};
  MPI_Comm_dup(WORLD, &comm);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Op_create(add_pairs, 1, &op);
  MPI_Iallreduce(MPI_IN_PLACE, sums, 1, pair, op, comm, &request);
  MPI_Op_free(&op);
  MPI_Type_free(&pair);
  MPI_Comm_free(&comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(sums[0] == size && sums[1] == 2 * size);
}

#if MPI_VERSION >= 4
static void persistent_ones_read_at_start_and_start_in_any_order(void) {
  MPI_Request requests[2];
  int own[2] = {-1, -1}, sums[2];
  for (int i = 0; i < 2; i++)
    MPI_Allreduce_init(&own[i], &sums[i], 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[i]);
  for (int turn = 0; turn < 20; turn++) {
    own[0] = turn, own[1] = 100 + turn;
    MPI_Start(&requests[rank % 2]);
    MPI_Start(&requests[1 - rank % 2]);
    for (int i = 0; i < 2; i++) {
      MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
      CHECK_EQ(sums[i], own[i] * size);
    }
  }
  for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
}
#endif

static void a_blocking_call_passes_a_nonblocking_one(void) {
  MPI_Request request;
  int one = 1, sum = 0;
  if (rank == 0) MPI_Barrier(WORLD);
  MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
  if (rank != 0) MPI_Barrier(WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK_EQ(sum, size);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  if (size > 1) starting_is_local();
  arguments_may_be_freed();
  a_blocking_call_passes_a_nonblocking_one();
#if MPI_VERSION >= 4
  persistent_ones_read_at_start_and_start_in_any_order();
#endif
  many_complete_in_any_order();
  return finish();
}
