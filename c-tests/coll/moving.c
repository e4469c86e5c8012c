/* The collectives that move data, in every form, within a communicator and between two. The receiver describes the
 * bytes with another count and datatype than the sender. */
#include "forms.h"

enum { LONG = 9000, GAP = -1 };
static MPI_Comm comm;
static int me, peers, inter, length;
static int out[2 * MOST * LONG], in[2 * MOST * LONG];
/* `length` ints, each followed by a gap. */
static MPI_Datatype spaced;
static int lengths[MOST], starts[MOST], ones[MOST], reversed[MOST];

static int value(int from, int to, int index) { return (from * MOST + to) * LONG + index; }

static void clear(void) {
  for (int i = 0; i < 2 * peers * length; i++) in[i] = GAP;
}
static void fill(int block, int to) {
  for (int i = 0; i < length; i++) out[block * length + i] = value(me, to, i);
}
static void place(int block, int to) {
  for (int i = 0; i < length; i++) in[2 * (block * length + i)] = value(me, to, i);
}
static void expect(int block, int from, int to) {
  for (int i = 0; i < length; i++) {
    CHECK_EQ(in[2 * (block * length + i)], value(from, to, i));
    CHECK_EQ(in[2 * (block * length + i) + 1], GAP);
  }
}
static void expect_all(const int *blocks, int to) {
  for (int from = 0; from < peers; from++) expect(blocks ? blocks[from] : from, from, to);
  clear();
}

/* `sender` is the root's rank in its own group. */
static void rooted(int root, int sender) {
  int is_root = inter ? root == MPI_ROOT : root == me, is_leaf = root >= 0;
  fill(0, 0);
  if (is_root) RUN(Bcast, Ibcast, out, length, MPI_INT, root, comm);
  else RUN(Bcast, Ibcast, in, 1, spaced, root, comm);
  if (is_leaf && !is_root) expect(0, sender, 0);
  clear();

  RUN(Gather, Igather, out, length, MPI_INT, is_root ? in : NULL, 1, is_root ? spaced : MPI_DATATYPE_NULL, root, comm);
  if (is_root) expect_all(NULL, 0);
  RUN(Gatherv, Igatherv, out, length, MPI_INT, in, is_root ? ones : NULL, is_root ? reversed : NULL, spaced, root,
      comm);
  if (is_root) expect_all(reversed, 0);
  if (!inter) {
    if (is_root) place(me, 0);
    RUN(Gather, Igather, is_root ? MPI_IN_PLACE : out, length, MPI_INT, in, 1, spaced, root, comm);
    if (is_root) expect_all(NULL, 0);
  }

  for (int to = 0; to < peers; to++) fill(to, to);
  RUN(Scatter, Iscatter, is_root ? out : NULL, length, MPI_INT, in, 1, spaced, root, comm);
  if (is_leaf) expect(0, sender, me);
  clear();
  int stays = is_root && !inter;
  RUN(Scatterv, Iscatterv, out, lengths, starts, MPI_INT, stays ? MPI_IN_PLACE : in, 1, spaced, root, comm);
  if (is_leaf && !stays) expect(0, sender, me);
  clear();
}

static void unrooted(void) {
  int send_bytes[MOST], receive_bytes[MOST];
  MPI_Datatype send_types[MOST], receive_types[MOST];
  fill(0, 0);
  RUN(Allgather, Iallgather, out, length, MPI_INT, in, 1, spaced, comm);
  expect_all(NULL, 0);
  RUN(Allgatherv, Iallgatherv, out, length, MPI_INT, in, ones, reversed, spaced, comm);
  expect_all(reversed, 0);

  for (int to = 0; to < peers; to++) {
    fill(to, to);
    send_bytes[to] = starts[to] * (int)sizeof(int), send_types[to] = MPI_INT;
    receive_bytes[to] = 2 * reversed[to] * length * (int)sizeof(int), receive_types[to] = spaced;
  }
  RUN(Alltoall, Ialltoall, out, length, MPI_INT, in, 1, spaced, comm);
  expect_all(NULL, me);
  RUN(Alltoallv, Ialltoallv, out, lengths, starts, MPI_INT, in, ones, reversed, spaced, comm);
  expect_all(reversed, me);
  RUN(Alltoallw, Ialltoallw, out, lengths, send_bytes, send_types, in, ones, receive_bytes, receive_types, comm);
  expect_all(reversed, me);
  if (inter) return;

  place(reversed[me], 0);
  RUN(Allgatherv, Iallgatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, ones, reversed, spaced, comm);
  expect_all(reversed, 0);
  for (int to = 0; to < peers; to++) place(to, to);
  RUN(Alltoall, Ialltoall, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 1, spaced, comm);
  expect_all(NULL, me);
}

static void run_all(MPI_Comm on) {
  int members;
  comm = on;
  MPI_Comm_test_inter(comm, &inter);
  MPI_Comm_rank(comm, &me);
  MPI_Comm_size(comm, &members);
  peers = members;
  if (inter) MPI_Comm_remote_size(comm, &peers);
  for (length = 3; length <= LONG; length *= LONG / 3) {
    MPI_Datatype vector;
    MPI_Type_vector(length, 1, 2, MPI_INT, &vector);
    MPI_Type_create_resized(vector, 0, 2 * length * (MPI_Aint)sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (int i = 0; i < peers; i++)
      lengths[i] = length, starts[i] = i * length, ones[i] = 1, reversed[i] = peers - 1 - i;
    clear();
    for (form = 0; form < FORMS; form++) {
      RUN(Barrier, Ibarrier, comm);
      if (inter && rank % 2 == 0) rooted(me == members - 1 ? MPI_ROOT : MPI_PROC_NULL, members - 1);
      else rooted(peers - 1, peers - 1);
      unrooted();
    }
    MPI_Type_free(&vector);
    MPI_Type_free(&spaced);
  }
}

static void zero_counts_need_no_buffers(void) {
  int zeros[MOST] = {0};
  for (form = 0; form < FORMS; form++) {
    RUN(Bcast, Ibcast, NULL, 0, MPI_INT, 0, MPI_COMM_WORLD);
    RUN(Gather, Igather, NULL, 0, MPI_INT, NULL, 0, MPI_INT, 0, MPI_COMM_WORLD);
    RUN(Scatterv, Iscatterv, NULL, zeros, zeros, MPI_INT, NULL, 0, MPI_INT, 0, MPI_COMM_WORLD);
    RUN(Allgather, Iallgather, NULL, 0, MPI_INT, NULL, 0, MPI_INT, MPI_COMM_WORLD);
    RUN(Alltoallv, Ialltoallv, NULL, zeros, zeros, MPI_INT, NULL, zeros, zeros, MPI_INT, MPI_COMM_WORLD);
  }
}

static void a_negative_extent_gathers_backwards(void) {
  int all[MOST];
  MPI_Datatype backwards;
  MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backwards);
  MPI_Type_commit(&backwards);
  MPI_Allgather(&rank, 1, MPI_INT, all + size - 1, 1, backwards, MPI_COMM_WORLD);
  for (int i = 0; i < size; i++) CHECK_EQ(all[i], size - 1 - i);
  MPI_Type_free(&backwards);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(size <= MOST);
  run_all(MPI_COMM_WORLD);
  if (size > 1) {
    MPI_Comm side, both;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &both);
    run_all(both);
    MPI_Comm_free(&both);
    MPI_Comm_free(&side);
  }
  zero_counts_need_no_buffers();
  a_negative_extent_gathers_backwards();
  return finish();
}
