/* Four right ways to pass a long message round a ring. With a plain MPI_Send first, every rank would wait for ever. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 100000 };
static int out[COUNT], in[COUNT], rank, next, previous;

static void combined(void) {
  MPI_Sendrecv(out, COUNT, MPI_INT, next, 0, in, COUNT, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void nonblocking(void) {
  MPI_Request requests[2];
  MPI_Irecv(in, COUNT, MPI_INT, previous, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, COUNT, MPI_INT, next, 0, MPI_COMM_WORLD, &requests[1]);
  /* Here `out` may be read, and `in` may not be touched. */
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* MPI_Ssend always waits for its receive, so a program that works with it needs no buffering. */
static void synchronous(void) {
  MPI_Request request;
  MPI_Irecv(in, COUNT, MPI_INT, previous, 0, MPI_COMM_WORLD, &request);
  MPI_Ssend(out, COUNT, MPI_INT, next, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void buffered(void) {
  void *buffer;
  int bytes;
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Bsend(out, COUNT, MPI_INT, next, 0, MPI_COMM_WORLD);
  out[COUNT - 1] = -1; /* The message is a copy, so this does not change it. */
  MPI_Recv(in, COUNT, MPI_INT, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Buffer_detach(&buffer, &bytes);
}

static void show(const char *name, void (*exchange)(void)) {
  in[COUNT - 1] = -1;
  out[COUNT - 1] = rank;
  exchange();
  if (rank == 0) printf("%s: rank 0 heard from rank %d\n", name, in[COUNT - 1]);
}

int main(int argc, char **argv) {
  int size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  show("Sendrecv", combined);
  show("Isend", nonblocking);
  show("Ssend", synchronous);
  show("Bsend", buffered);
  return MPI_Finalize();
}
