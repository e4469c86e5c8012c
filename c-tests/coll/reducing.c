/* The reductions in every form: their values, the order of a user's operands, and the bits of floating-point sums. */
#include <limits.h>

#include "forms.h"

#define WORLD MPI_COMM_WORLD
enum { LONG = 40001 };

static double operand(int from, int index) { return (1 + index % 97) / (3.0 + from) * (from % 3 == 1 ? -1e7 : 1); }

/* Every way to sum gives the bits of one Allreduce of the whole vector. */
static void sums_have_the_same_bits(void) {
  static double own[LONG], expected[LONG], found[LONG];
  for (int i = 0; i < LONG; i++) own[i] = operand(rank, i);
  MPI_Allreduce(own, expected, LONG, MPI_DOUBLE, MPI_SUM, WORLD);
  for (int i = 0; i < LONG; i++) {
    double error = expected[i];
    for (int from = 0; from < size; from++) error -= operand(from, i);
    CHECK(error < 1e-5 && error > -1e-5);
  }
  for (form = 0; form < FORMS; form++)
    for (int count = 1; count < LONG; count *= 200) {
      int root = (form + count) % size, each = count / size;
      RUN(Allreduce, Iallreduce, own, found, count, MPI_DOUBLE, MPI_SUM, WORLD);
      CHECK(!memcmp(found, expected, count * sizeof(double)));
      memcpy(found, own, sizeof own);
      RUN(Reduce, Ireduce, rank == root ? MPI_IN_PLACE : own, rank == root ? found : NULL, count, MPI_DOUBLE, MPI_SUM,
          root, WORLD);
      CHECK(rank != root || !memcmp(found, expected, count * sizeof(double)));
      memcpy(found, own, sizeof own);
      RUN(Reduce_scatter_block, Ireduce_scatter_block, MPI_IN_PLACE, found, each, MPI_DOUBLE, MPI_SUM, WORLD);
      CHECK(!memcmp(found, expected + rank * each, each * sizeof(double)));
    }
}

/* A run of ranks, around a gap that no call may touch. Joining runs out of order spoils them. */
typedef struct {
  int first, gap, last;
} Run;

static void join(void *in, void *inout, int *count, MPI_Datatype *type) {
  Run *left = in, *right = inout;
  int type_size;
  MPI_Type_size(*type, &type_size);
  CHECK_EQ(type_size, 2 * sizeof(int));
  for (int i = 0; i < *count; i++) right[i].first = left[i].last + 1 == right[i].first ? left[i].first : -100;
}

enum { RUNS = 3000 };
static Run runs[RUNS], joined[RUNS];

static void expect_runs(int count, int offset, int last) {
  for (int i = 0; i < count; i++) {
    CHECK_EQ(joined[i].first, offset + i);
    CHECK_EQ(joined[i].last, offset + i + last);
  }
  for (int i = 0; i < RUNS; i++) CHECK_EQ(joined[i].gap, 7);
  for (int i = 0; i < RUNS; i++) joined[i].first = joined[i].last = -1;
}

static void operands_stay_in_order(void) {
  MPI_Datatype type;
  MPI_Op op;
  int counts[MOST];
  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Op_create(join, 0, &op);
  for (int i = 0; i < RUNS; i++) runs[i].first = runs[i].last = rank + i, joined[i].gap = 7;
  for (int i = 0; i < size; i++) counts[i] = i;
  for (form = 0; form < FORMS; form++) {
    for (int count = 1; count <= RUNS; count *= RUNS) {
      RUN(Allreduce, Iallreduce, runs, joined, count, type, op, WORLD);
      expect_runs(count, 0, size - 1);
      RUN(Reduce, Ireduce, runs, joined, count, type, op, size / 2, WORLD);
      expect_runs(rank == size / 2 ? count : 0, 0, size - 1);
      RUN(Scan, Iscan, runs, joined, count, type, op, WORLD);
      expect_runs(count, 0, rank);
      RUN(Exscan, Iexscan, runs, joined, count, type, op, WORLD);
      expect_runs(rank ? count : 0, 0, rank - 1);
    }
    RUN(Reduce_scatter, Ireduce_scatter, runs, joined, counts, type, op, WORLD);
    expect_runs(rank, rank * (rank - 1) / 2, size - 1);
    RUN(Allreduce, Iallreduce, NULL, NULL, 0, type, op, WORLD);
    RUN(Scan, Iscan, NULL, NULL, 0, type, op, WORLD);
  }
  MPI_Op_free(&op);
  MPI_Type_free(&type);
}

static void integers_and_pairs(void) {
  unsigned large = rank ? 1 : UINT_MAX, extreme;
  unsigned char bytes[2000];
  struct {
    double value;
    int index;
  } pairs[2000];
  MPI_Allreduce(&large, &extreme, 1, MPI_UNSIGNED, MPI_MAX, WORLD);
  CHECK_EQ(extreme, UINT_MAX);
  MPI_Allreduce(&large, &extreme, 1, MPI_UNSIGNED, MPI_MIN, WORLD);
  CHECK_EQ(extreme, size > 1 ? 1 : UINT_MAX);
  memset(bytes, 200, sizeof bytes);
  MPI_Allreduce(MPI_IN_PLACE, bytes, 2000, MPI_UNSIGNED_CHAR, MPI_SUM, WORLD);
  for (int i = 0; i < 2000; i++) CHECK_EQ(bytes[i], 200 * size % 256);
  for (int i = 0; i < 2000; i++) pairs[i].value = rank >= i % size, pairs[i].index = rank;
  MPI_Allreduce(MPI_IN_PLACE, pairs, 2000, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
  for (int i = 0; i < 2000; i++) CHECK(pairs[i].value == 1 && pairs[i].index == i % size);
}

static void between_two_sides(void) {
  MPI_Comm side, both;
  int bits[MOST * MOST], sums[MOST], theirs = (rank % 2 ? 0x5555 : 0xaaaa) & ((1 << size) - 1), others;
  MPI_Comm_split(WORLD, rank % 2, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, 1 - rank % 2, 0, &both);
  MPI_Comm_remote_size(both, &others);
  for (int i = 0; i < MOST * MOST; i++) bits[i] = i << rank;
  for (form = 0; form < FORMS; form++) {
    RUN(Allreduce, Iallreduce, bits + 1, sums, 1, MPI_INT, MPI_SUM, both);
    CHECK_EQ(sums[0], theirs);
    RUN(Reduce, Ireduce, bits + 2, sums, 1, MPI_INT, MPI_SUM, rank % 2 ? 0 : rank ? MPI_PROC_NULL : MPI_ROOT, both);
    CHECK_EQ(sums[0], rank ? theirs : 2 * theirs);
    RUN(Reduce_scatter_block, Ireduce_scatter_block, bits, sums, others, MPI_INT, MPI_SUM, both);
    for (int i = 0; i < others; i++) CHECK_EQ(sums[i], (rank / 2 * others + i) * theirs);
  }
  MPI_Comm_free(&both);
  MPI_Comm_free(&side);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  CHECK(size <= MOST);
  operands_stay_in_order();
  if (size > 1) between_two_sides();
  integers_and_pairs();
  sums_have_the_same_bits();
  return finish();
}
