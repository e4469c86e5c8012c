/* A rank that lives or ends as its first argument says. */
#include <signal.h>
#include <unistd.h>

#include "check.h"

static void wait_for_ever(void) {
  printf("%d\n", (int)getpid());
  for (;;) pause();
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  if (!strcmp(mode, "help")) return 0;
  start(&argc, &argv);

  if (!strcmp(mode, "wait")) wait_for_ever();
  if (!strcmp(mode, "system") && rank == 1) CHECK_EQ(system(argv[2]), 0);
  if (!strcmp(mode, "prompt") && rank == 0) {
    int number = 0;
    printf("number? ");
    CHECK_EQ(scanf("%d", &number), 1);
    printf("%d\n", 2 * number);
  }
  if (!strcmp(mode, "spawn")) {
    MPI_Comm children;
    MPI_Comm_spawn(argv[0], argv + 2, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
    if (strcmp(argv[2], "slow")) pause();
  }
  if (!strcmp(mode, "fail")) {
    if (rank != 1) wait_for_ever();
    printf("last words\n");
    if (!strcmp(argv[2], "abort")) MPI_Abort(MPI_COMM_WORLD, atoi(argv[3]));
    if (!strcmp(argv[2], "signal")) raise(atoi(argv[3]));
    exit(atoi(argv[3]));
  }

  int sum = 0;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK_EQ(sum, size * (size - 1) / 2);
  if (!strcmp(mode, "host")) {
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &size);
  }
  finish();
  if (!strcmp(mode, "slow")) sleep(1);
  if (!strcmp(mode, "late")) {
    if (rank == 1) return 3;
    sleep(1);
  }
  printf("rank %d of %d\n", rank, size);
  return 0;
}
