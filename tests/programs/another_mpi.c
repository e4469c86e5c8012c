/* An MPI library that knows nothing of our launcher, so that every process is alone. With -DPROGRAM, its user too. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv) { return !argc || !argv; }

int MPI_Comm_rank(int comm, int *rank) { return *rank = comm * 0; }

#ifdef PROGRAM
int main(int argc, char **argv) {
  int rank;
  if (MPI_Init(&argc, &argv) || MPI_Comm_rank(0, &rank)) puts("MPI_Init or MPI_Comm_rank failed");
  printf("rank %d\n", rank);
  return 0;
}
#endif
