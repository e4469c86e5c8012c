/* The ways in which a program ends. The argument picks one. */
#include "../check.h"

enum { LONG = 1 << 20 };

/* Freed operations that match must finish. A message that nobody receives must not hang the job. */
static int leftovers(void) {
  static char sent[LONG], received[LONG];
  MPI_Request request;
  memset(sent, 7, LONG);
  for (int tag = 0; tag < 2; tag++) {
    MPI_Isend(sent, LONG, MPI_CHAR, 1 - rank, tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  MPI_Irecv(received, LONG, MPI_CHAR, 1 - rank, 1, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  finish();
  CHECK(memcmp(sent, received, LONG) == 0);
  return 0;
}

int main(int argc, char **argv) {
  const char *ending = argv[1];
  MPI_Comm comm;
  if (strcmp(ending, "before") == 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  start(&argc, &argv);
  if (strcmp(ending, "leftovers") == 0) return leftovers();
  if (strcmp(ending, "abort") == 0 && rank == 1) {
    printf("unflushed");
    MPI_Abort(MPI_COMM_WORLD, 42);
  }
  if (strcmp(ending, "fatal") == 0) MPI_Comm_split(MPI_COMM_WORLD, -7 * rank, 0, &comm);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  finish();
  MPI_Barrier(comm);
  return 0;
}
