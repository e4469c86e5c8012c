/* Cartesian grids, graphs and distributed graphs. */
#include "../check.h"

static void check_kind(MPI_Comm comm, int expected) {
  MPI_Comm copy;
  int kind;
  MPI_Comm_dup(comm, &copy);
  MPI_Topo_test(copy, &kind);
  CHECK_EQ(kind, expected);
  MPI_Comm_free(&copy);
}

/* On 7 ranks the grid is 3 by 2, and one rank is left out. */
static void grid(void) {
  MPI_Comm comm, column;
  int nodes = size > 2 ? size - 1 : size, dims[2] = {0, 0}, periods[2] = {1, 0}, remains[2] = {1, 0};
  int got_dims[2], got_periods[2], coords[2], value, source, destination;
  MPI_Dims_create(nodes, 2, dims);
  CHECK(dims[0] * dims[1] == nodes && dims[0] - dims[1] <= 1);
  MPI_Cart_map(MPI_COMM_WORLD, 2, dims, periods, &value);
  CHECK_EQ(value, rank < nodes ? rank : MPI_UNDEFINED);
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &comm);
  CHECK_EQ(comm == MPI_COMM_NULL, rank >= nodes);
  if (comm == MPI_COMM_NULL) return;
  check_kind(comm, MPI_CART);
  MPI_Cart_get(comm, 2, got_dims, got_periods, coords);
  CHECK(got_dims[0] == dims[0] && got_periods[0] && !got_periods[1]);
  CHECK(coords[0] == rank / dims[1] && coords[1] == rank % dims[1]);
  coords[0] -= 3 * dims[0];
  MPI_Cart_rank(comm, coords, &value);
  CHECK_EQ(value, rank);
  coords[1] = -1;
  CHECK_CLASS(MPI_Cart_rank(comm, coords, &value), MPI_ERR_ARG);
  MPI_Cart_coords(comm, nodes - 1, 2, coords);
  CHECK(coords[0] == dims[0] - 1 && coords[1] == dims[1] - 1);
  MPI_Cart_shift(comm, 0, 1, &source, &destination);
  CHECK(source == (rank + nodes - dims[1]) % nodes && destination == (rank + dims[1]) % nodes);
  MPI_Cart_shift(comm, 1, 1, &source, &destination);
  CHECK_EQ(source, rank % dims[1] == 0 ? MPI_PROC_NULL : rank - 1);

  MPI_Cart_sub(comm, remains, &column);
  MPI_Cartdim_get(column, &value);
  CHECK_EQ(value, 1);
  MPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_MIN, column);
  CHECK_EQ(value, rank % dims[1]);
  MPI_Comm_rank(column, &value);
  CHECK_EQ(value, rank / dims[1]);
  MPI_Comm_free(&column);
  MPI_Comm_free(&comm);
}

static void ring(void) {
  MPI_Comm comm;
  int index[8], edges[16], got_index[8], got_edges[16], nodes, count;
  for (int node = 0; node < size; node++) {
    index[node] = 2 * node + 2;
    edges[2 * node] = (node + 1) % size;
    edges[2 * node + 1] = (node + size - 1) % size;
  }
  MPI_Graph_map(MPI_COMM_WORLD, size, index, edges, &count);
  CHECK_EQ(count, rank);
  MPI_Graph_create(MPI_COMM_WORLD, size, index, edges, 0, &comm);
  check_kind(comm, MPI_GRAPH);
  MPI_Graphdims_get(comm, &nodes, &count);
  CHECK(nodes == size && count == 2 * size);
  MPI_Graph_get(comm, nodes, count, got_index, got_edges);
  CHECK(!memcmp(index, got_index, nodes * sizeof(int)) && !memcmp(edges, got_edges, count * sizeof(int)));
  MPI_Graph_neighbors_count(comm, rank, &count);
  MPI_Graph_neighbors(comm, rank, count, got_edges);
  CHECK(count == 2 && got_edges[0] == edges[2 * rank] && got_edges[1] == edges[2 * rank + 1]);
  CHECK_CLASS(MPI_Cartdim_get(comm, &count), MPI_ERR_TOPOLOGY);
  MPI_Comm_free(&comm);
}

/* Each rank has one edge to the next, whose weight is its own rank. */
static void check_chain(MPI_Comm *comm) {
  int in, out, weighted, source, destination;
  check_kind(*comm, MPI_DIST_GRAPH);
  MPI_Dist_graph_neighbors_count(*comm, &in, &out, &weighted);
  CHECK(in == 1 && out == 1 && weighted);
  MPI_Dist_graph_neighbors(*comm, 1, &source, &in, 1, &destination, &out);
  CHECK(source == (rank + size - 1) % size && in == source && destination == (rank + 1) % size && out == rank);
  MPI_Comm_free(comm);
}

static void distributed(void) {
  MPI_Comm comm;
  int before = (rank + size - 1) % size, after = (rank + 1) % size, beyond = (rank + 2) % size, one = 1;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &before, &before, 1, &after, &rank, MPI_INFO_NULL, 0, &comm);
  check_chain(&comm);
  MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &after, &one, &beyond, &after, MPI_INFO_NULL, 0, &comm);
  check_chain(&comm);
}

/* A chain with open ends, as a grid would give it. */
static void missing_neighbors(void) {
  MPI_Comm comm;
  int before = rank ? rank - 1 : MPI_PROC_NULL, after = rank < size - 1 ? rank + 1 : MPI_PROC_NULL, heard = -7, one = 1;
  CHECK_CLASS(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &before, &one, 1, &after, &one, MPI_INFO_NULL, 0, &comm),
              MPI_SUCCESS);
  MPI_Neighbor_alltoall(&rank, 1, MPI_INT, &heard, 1, MPI_INT, comm);
  CHECK_EQ(heard, rank ? before : -7);
  int source, destination;
  MPI_Dist_graph_neighbors(comm, 1, &source, &one, 1, &destination, &one);
  CHECK(source == before && destination == after);
  MPI_Comm_free(&comm);
}

static void first_dimension_only(void) {
  MPI_Comm comm;
  int dims[] = {size, 1}, periods[] = {1, 0}, got[6] = {-1, -1, -1, -1, -1, -1};
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &comm);
  CHECK_CLASS(MPI_Cart_get(comm, 1, got, got + 2, got + 4), MPI_SUCCESS);
  CHECK(got[0] == size && got[2] == 1 && got[4] == rank && got[1] == -1 && got[3] == -1 && got[5] == -1);
  MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  check_kind(MPI_COMM_WORLD, MPI_UNDEFINED);
  grid();
  ring();
  distributed();
  missing_neighbors();
  first_dimension_only();
  return finish();
}
