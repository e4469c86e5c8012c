/* What a rank that is outside MPI costs the others. Run it on 4 ranks, or on 2; times are in milliseconds.
 *
 * First rank 0 starts an operation and sleeps, and the others time their part. Then all ranks sleep after starting it,
 * and the time of their MPI_Wait stands beside that of the blocking call. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum { DOUBLES = 1 << 20, AWAY_MICROSECONDS = 1500000 };

static double out[DOUBLES], in[DOUBLES];
static int rank;
static MPI_Datatype strided;
static MPI_Request request = MPI_REQUEST_NULL;

static void strided_isend(void) {
  if (rank == 0) MPI_Isend(out, 1, strided, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Recv(in, DOUBLES / 2, MPI_DOUBLE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void irecv_against_ssend(void) {
  if (rank == 0) MPI_Irecv(in, DOUBLES, MPI_DOUBLE, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Ssend(out, DOUBLES, MPI_DOUBLE, 0, 0, WORLD);
}

static void short_iallreduce(void) { MPI_Iallreduce(out, in, DOUBLES / 8, MPI_DOUBLE, MPI_SUM, WORLD, &request); }
static void long_iallreduce(void) { MPI_Iallreduce(out, in, DOUBLES, MPI_DOUBLE, MPI_SUM, WORLD, &request); }
static void long_allreduce(void) { MPI_Allreduce(out, in, DOUBLES, MPI_DOUBLE, MPI_SUM, WORLD); }

static void transfer(void) {
  if (rank == 0) MPI_Isend(out, DOUBLES, MPI_DOUBLE, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Irecv(in, DOUBLES, MPI_DOUBLE, 0, 0, WORLD, &request);
}

/* The longest time of any rank. The first `away` ranks sleep before they wait, and only their wait counts. */
static double longest(void (*begin)(void), int away) {
  MPI_Barrier(WORLD);
  double start = MPI_Wtime();
  begin();
  if (rank < away) usleep(AWAY_MICROSECONDS), start = MPI_Wtime();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  double time = (MPI_Wtime() - start) * 1e3;
  MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  return time;
}

static void one_away(const char *name, void (*begin)(void)) {
  const double time = longest(begin, 1);
  if (rank == 0) printf("%s, one rank away: %.3f\n", name, time);
}

static void all_away(const char *name, void (*begin)(void), void (*blocking)(void), int size) {
  longest(blocking, 0);
  const double whole = longest(blocking, 0), wait = longest(begin, size);
  if (rank == 0) printf("%s, all away: %.3f of %.3f\n", name, wait, whole);
}

int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  memset(out, 0, sizeof out), memset(in, 0, sizeof in);
  MPI_Type_vector(DOUBLES / 2, 1, 2, MPI_DOUBLE, &strided);
  MPI_Type_commit(&strided);
  one_away("4 MiB strided Isend", strided_isend);
  one_away("8 MiB Irecv against Ssend", irecv_against_ssend);
  one_away("1 MiB Iallreduce", short_iallreduce);
  all_away("8 MiB transfer", transfer, transfer, size);
  all_away("8 MiB Iallreduce", long_iallreduce, long_allreduce, size);
  MPI_Type_free(&strided);
  return MPI_Finalize();
}
