/* Bad arguments give their error class, and a receive that is too short leaves no rank waiting. */
#include "../check.h"

#define WORLD MPI_COMM_WORLD
enum { MOST = 16 };

int main(int argc, char **argv) {
  static int out[MOST * 10000], in[MOST * 10000];
  int negative[MOST], zeros[MOST] = {0};
  start(&argc, &argv);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  memset(negative, -1, sizeof negative);
  CHECK_CLASS(MPI_Bcast(out, 1, MPI_INT, size, WORLD), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Bcast(out, 1, MPI_INT, MPI_ROOT, WORLD), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Bcast(out, -1, MPI_INT, 0, WORLD), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Bcast(NULL, 1, MPI_INT, 0, WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_DATATYPE_NULL, WORLD), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Allgather(in + rank, 1, MPI_INT, in, 1, MPI_INT, WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allgatherv(out, 1, MPI_INT, in, negative, zeros, MPI_INT, WORLD), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Allgatherv(out, 1, MPI_INT, in, NULL, zeros, MPI_INT, WORLD), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Allreduce(out, out, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allreduce(out, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allreduce(out, in, 1, MPI_FLOAT, MPI_BAND, WORLD), MPI_ERR_OP);
  CHECK_CLASS(MPI_Scan(out, in, 1, MPI_INT, MPI_REPLACE, WORLD), MPI_ERR_OP);
  CHECK_CLASS(MPI_Neighbor_allgather(out, 1, MPI_INT, in, 1, MPI_INT, WORLD), MPI_ERR_TOPOLOGY);

  for (int count = 2; count <= 10000; count *= 5000) {
    int room = rank == size - 1 ? count - 1 : count, outcome = rank == size - 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
    CHECK_CLASS(MPI_Bcast(in, room, MPI_INT, 0, WORLD), outcome);
    CHECK_CLASS(MPI_Gather(out, count, MPI_INT, in, room, MPI_INT, size - 1, WORLD), outcome);
    CHECK_CLASS(MPI_Alltoall(out, count, MPI_INT, in, room, MPI_INT, WORLD), outcome);
  }
  int wants_more = rank == size - 1;
  CHECK_CLASS(MPI_Bcast(in, 1 + wants_more, MPI_INT, 0, WORLD), wants_more ? MPI_ERR_COUNT : MPI_SUCCESS);
  CHECK_CLASS(MPI_Allreduce(&rank, in, 1, MPI_INT, MPI_MAX, WORLD), MPI_SUCCESS);
  CHECK_EQ(in[0], size - 1);
  return finish();
}
