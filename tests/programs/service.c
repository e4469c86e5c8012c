/* Two jobs that were started apart: `service server` and `service client`. The port's name passes in a file.
 * `service server ADDRESS` opens the port there, and `service client dies` ends while it is still connected. */
#include <signal.h>
#include <unistd.h>

#include "check.h"

int main(int argc, char **argv) {
  char port[MPI_MAX_PORT_NAME] = "";
  int one = 1, others;
  MPI_Comm inter;
  FILE *file;
  start(&argc, &argv);
  if (!strcmp(argv[1], "server")) {
    if (rank == 0) {
      MPI_Info info;
      MPI_Info_create(&info);
      if (argc > 2) MPI_Info_set(info, "ip_address", argv[2]);
      MPI_Open_port(info, port);
      CHECK((file = fopen("port.new", "w")) && fprintf(file, "%s\n", port) > 0 && !fclose(file));
      CHECK(!rename("port.new", "port"));
    }
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter);
  } else {
    while (!(file = fopen("port", "r"))) usleep(20000);
    CHECK(fgets(port, sizeof port, file) && !fclose(file));
    MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter);
  }
  MPI_Allreduce(&one, &others, 1, MPI_INT, MPI_SUM, inter);
  if (rank == 0) printf("the %s has met %d\n", argv[1], others);
  if (argc > 2 && !strcmp(argv[2], "dies")) raise(SIGKILL);
  MPI_Comm_disconnect(&inter);
  return finish();
}
