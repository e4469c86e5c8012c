/* Bad arguments give their error class, and a receive that is too short leaves no rank waiting. */
#include "../check.h"

#define WORLD MPI_COMM_WORLD
enum { MOST = 16 };

/* Open MPI lets these pass, so the programs that were built for it make them. */
static void habits(void) {
  int all[MOST] = {0}, sum = rank;
  unsigned char byte = (unsigned char)(127 + rank), largest = 0;
  all[rank] = 10 + rank;
#ifdef OPEN_MPI
  int outcome = MPI_SUCCESS;
#else
  int outcome = MPI_ERR_BUFFER;
#endif
  CHECK_CLASS(MPI_Allgather(all + rank, 1, MPI_INT, all, 1, MPI_INT, WORLD), outcome);
  CHECK_CLASS(MPI_Allreduce(&sum, &sum, 1, MPI_INT, MPI_SUM, WORLD), outcome);
  CHECK_CLASS(MPI_Allreduce(&byte, &largest, 1, MPI_BYTE, MPI_MAX, WORLD), outcome ? MPI_ERR_OP : MPI_SUCCESS);
  MPI_Datatype spaced;
  MPI_Type_create_resized(MPI_INT, 0, 8, &spaced);
  CHECK_CLASS(MPI_Bcast(all, 1, spaced, 0, WORLD), outcome ? MPI_ERR_TYPE : MPI_SUCCESS);
  MPI_Type_free(&spaced);
  if (outcome != MPI_SUCCESS) return;
  for (int i = 0; i < size; i++) CHECK_EQ(all[i], 10 + i);
  CHECK_EQ(sum, size * (size - 1) / 2);
  CHECK_EQ(largest, 126 + size);
  sum = rank + 1;
  CHECK_CLASS(MPI_Exscan(&sum, &sum, 1, MPI_INT, MPI_SUM, WORLD), MPI_SUCCESS);
  CHECK_EQ(sum, rank ? rank * (rank + 1) / 2 : 1);
  all[0] = rank;
  CHECK_CLASS(MPI_Gather(all, 1, MPI_INT, all, 1, MPI_INT, 0, WORLD), MPI_SUCCESS);
  for (int i = 0; i < size && rank == 0; i++) CHECK_EQ(all[i], i);
}

int main(int argc, char **argv) {
  static int out[MOST * 10000], in[MOST * 10000];
  int negative[MOST], zeros[MOST] = {0};
  start(&argc, &argv);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  habits();
  memset(negative, -1, sizeof negative);
  CHECK_CLASS(MPI_Bcast(out, 1, MPI_INT, size, WORLD), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Bcast(out, 1, MPI_INT, MPI_ROOT, WORLD), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Bcast(out, -1, MPI_INT, 0, WORLD), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Bcast(NULL, 1, MPI_INT, 0, WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_DATATYPE_NULL, WORLD), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Allgatherv(out, 1, MPI_INT, in, negative, zeros, MPI_INT, WORLD), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Allgatherv(out, 1, MPI_INT, in, NULL, zeros, MPI_INT, WORLD), MPI_ERR_ARG);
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
  for (int i = 0; i < 100; i++) MPI_Barrier(WORLD);
  /* Over a network, only the ranks that exchange messages with the last one can tell. */
  MPI_Comm host;
  int neighbours, code = MPI_Allreduce(out, in, 1 + wants_more, MPI_INT, MPI_MAX, WORLD);
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  if (wants_more || neighbours == size || code != MPI_SUCCESS) CHECK_CLASS(code, wants_more ? MPI_ERR_COUNT : MPI_ERR_TRUNCATE);
  return finish();
}
