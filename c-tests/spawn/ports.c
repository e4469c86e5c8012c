/* Ports, published names and MPI_Comm_join, between the even ranks and the odd ones. */
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../check.h"

static MPI_Comm half;
static char port[MPI_MAX_PORT_NAME], service[64];

/* Each side gets the sum of the other's world ranks. */
static void use_and_disconnect(MPI_Comm inter, int expected) {
  int sum;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter);
  CHECK_EQ(sum, expected);
  MPI_Comm_disconnect(&inter);
}

static void serve_twice(void) {
  int expected = 0;
  MPI_Comm inter;
  for (int other = 1 - rank % 2; other < size; other += 2) expected += other;
  if (rank == 0) {
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name(service, MPI_INFO_NULL, port);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) MPI_Lookup_name(service, MPI_INFO_NULL, port);
  for (int round = 0; round < 2; round++) {
    if (rank % 2 == 0) MPI_Comm_accept(port, MPI_INFO_NULL, 0, half, &inter);
    if (rank % 2 == 1) MPI_Comm_connect(port, MPI_INFO_NULL, 0, half, &inter);
    use_and_disconnect(inter, expected);
  }
}

static void a_caller_that_gave_up_is_passed_over(void) {
  MPI_Comm inter;
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, "timeout", "0.2");
  if (rank % 2 == 1) CHECK_CLASS(MPI_Comm_connect(port, info, 0, half, &inter), MPI_ERR_PORT);
  MPI_Info_free(&info);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
  if (rank == 1) MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter);
  if (rank < 2) use_and_disconnect(inter, 1 - rank);
}

static void mistakes(void) {
  MPI_Comm inter;
  char found[MPI_MAX_PORT_NAME];
  if (rank == 0) {
    MPI_Unpublish_name(service, MPI_INFO_NULL, port);
    MPI_Close_port(port);
    CHECK_CLASS(MPI_Close_port(port), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Unpublish_name(service, MPI_INFO_NULL, port), MPI_ERR_SERVICE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK_CLASS(MPI_Lookup_name(service, MPI_INFO_NULL, found), MPI_ERR_NAME);
  if (rank % 2 == 0) CHECK_CLASS(MPI_Comm_accept(port, MPI_INFO_NULL, 0, half, &inter), MPI_ERR_PORT);
  if (rank % 2 == 1) CHECK_CLASS(MPI_Comm_connect(port, MPI_INFO_NULL, 0, half, &inter), MPI_ERR_PORT);
  CHECK_CLASS(MPI_Comm_connect("not a port", MPI_INFO_NULL, 0, half, &inter), MPI_ERR_PORT);
  CHECK_CLASS(MPI_Comm_join(-1, &inter), MPI_ERR_ARG);
}

static void join(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int own = socket(AF_UNIX, SOCK_STREAM, 0), line = own;
  char byte = 'a' + rank;
  MPI_Comm inter;
  strcpy(address.sun_path, service);
  if (rank == 0) CHECK(!bind(own, (struct sockaddr *)&address, sizeof address) && !listen(own, 1));
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) CHECK((line = accept(own, NULL, NULL)) >= 0 && !unlink(service));
  if (rank == 1) CHECK(!connect(own, (struct sockaddr *)&address, sizeof address));
  if (rank >= 2) return;
  MPI_Comm_join(line, &inter);
  /* The socket is the program's again, with nothing left in it. */
  CHECK(write(line, &byte, 1) == 1 && read(line, &byte, 1) == 1 && byte == 'b' - rank);
  use_and_disconnect(inter, 1 - rank);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  sprintf(service, "service of %d", (int)getpid());
  MPI_Bcast(service, sizeof service, MPI_CHAR, 0, MPI_COMM_WORLD);
  serve_twice();
  a_caller_that_gave_up_is_passed_over();
  mistakes();
  join();
  MPI_Comm_free(&half);
  return finish();
}
