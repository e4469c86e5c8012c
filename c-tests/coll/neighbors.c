/* The neighbourhood collectives, on grids where both neighbours are one process and on a directed graph. */
#include "forms.h"

/* `expected[i]` is what source i sends in an alltoall: 100 times its rank, plus the number of its block. */
static void exchange(MPI_Comm comm, int sources, const int *expected) {
  int out[MOST], in[5][MOST], ones[MOST], places[MOST], own = 100 * rank;
  MPI_Aint bytes[MOST];
  MPI_Datatype types[MOST];
  for (int i = 0; i < MOST; i++)
    out[i] = own + i, ones[i] = 1, places[i] = i, bytes[i] = i * sizeof(int), types[i] = MPI_INT;
  for (form = 0; form < FORMS; form++) {
    memset(in, -1, sizeof in);
    RUN(Neighbor_allgather, Ineighbor_allgather, &own, 1, MPI_INT, in[0], 1, MPI_INT, comm);
    RUN(Neighbor_allgatherv, Ineighbor_allgatherv, &own, 1, MPI_INT, in[1], ones, places, MPI_INT, comm);
    RUN(Neighbor_alltoall, Ineighbor_alltoall, out, 1, MPI_INT, in[2], 1, MPI_INT, comm);
    RUN(Neighbor_alltoallv, Ineighbor_alltoallv, out, ones, places, MPI_INT, in[3], ones, places, MPI_INT, comm);
    RUN(Neighbor_alltoallw, Ineighbor_alltoallw, out, ones, bytes, types, in[4], ones, bytes, types, comm);
    for (int call = 0; call < 5; call++)
      for (int i = 0; i < sources; i++)
        CHECK_EQ(in[call][i], call < 2 && expected[i] >= 0 ? expected[i] / 100 * 100 : expected[i]);
  }
  MPI_Comm_free(&comm);
}

static void grid(int periodic) {
  int dims[3] = {1, size, 1}, periods[3] = {1, periodic, 1}, expected[6], below, above;
  MPI_Comm comm;
  MPI_Cart_create(MPI_COMM_WORLD, 3, dims, periods, 0, &comm);
  for (int dim = 0; dim < 3; dim++) {
    MPI_Cart_shift(comm, dim, 1, &below, &above);
    expected[2 * dim] = below == MPI_PROC_NULL ? -1 : 100 * below + 2 * dim + 1;
    expected[2 * dim + 1] = above == MPI_PROC_NULL ? -1 : 100 * above + 2 * dim;
  }
  exchange(comm, 6, expected);
}

/* Each rank has two edges to the next, except the last. */
static void chain(void) {
  int sources[2] = {rank - 1, rank - 1}, destinations[2] = {rank + 1, rank + 1}, weights[2] = {1, 1};
  int expected[2] = {100 * (rank - 1), 100 * (rank - 1) + 1}, inward = rank ? 2 : 0, outward = rank + 1 < size ? 2 : 0;
  MPI_Comm comm;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, inward, sources, weights, outward, destinations, weights,
                                 MPI_INFO_NULL, 0, &comm);
  exchange(comm, inward, expected);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  chain();
  grid(0);
  grid(1);
  return finish();
}
