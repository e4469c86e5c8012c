/* Spawning. The program is its own child, and its first argument says which part to play. */
#define _XOPEN_SOURCE 700
#include <unistd.h>

#include "../check.h"

enum { LONG = 300000 };

static char *self;

/* Everyone sends a long message to everyone on the other side. */
static void exchange(MPI_Comm inter) {
  int me, others;
  MPI_Comm_rank(inter, &me);
  MPI_Comm_remote_size(inter, &others);
  int *out = malloc(sizeof(int) * LONG * others), *in = malloc(sizeof(int) * LONG * others);
  for (int i = 0; i < LONG * others; i++) out[i] = i + me;
  MPI_Alltoall(out, LONG, MPI_INT, in, LONG, MPI_INT, inter);
  for (int i = 0; i < LONG * others; i++) CHECK_EQ(in[i], me * LONG + i % LONG + i / LONG);
  free(out);
  free(in);
}

static MPI_Comm merged(MPI_Comm inter, int high) {
  MPI_Comm all;
  int count, one = 1, sum;
  MPI_Intercomm_merge(inter, high, &all);
  MPI_Comm_size(all, &count);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, all);
  CHECK_EQ(sum, count);
  return all;
}

static void one_program(void) {
  char *arguments[] = {"plain", "two words", "", "$HOME 'q'", NULL};
  int codes[2] = {-1, -1}, root = size - 1, children, late = 0;
  MPI_Comm inter;
  MPI_Request request;
  MPI_Comm_spawn(rank == root ? self : NULL, arguments, rank == root ? 2 : -1, MPI_INFO_NULL, root, MPI_COMM_WORLD,
                 &inter, codes);
  MPI_Comm_remote_size(inter, &children);
  CHECK(children == 2 && codes[0] == MPI_SUCCESS && codes[1] == MPI_SUCCESS);
  exchange(inter);
  MPI_Comm all = merged(inter, 0);
  MPI_Comm_disconnect(&all);
  /* Disconnecting completes a request that was freed. */
  MPI_Irecv(&late, 1, MPI_INT, 1, 0, inter, &request);
  MPI_Request_free(&request);
  MPI_Comm_disconnect(&inter);
  CHECK(inter == MPI_COMM_NULL && late == 42);
}

static void plain_child(MPI_Comm parent, int argc, char **argv) {
  char name[MPI_MAX_OBJECT_NAME];
  int length, parents, late = 42;
  CHECK(size == 2 && argc == 5 && !strcmp(argv[2], "two words") && !*argv[3] && !strcmp(argv[4], "$HOME 'q'"));
  MPI_Comm_get_name(parent, name, &length);
  CHECK(!strcmp(name, "MPI_COMM_PARENT"));
  exchange(parent);
  MPI_Comm all = merged(parent, 1);
  MPI_Comm_disconnect(&all);
  MPI_Comm_remote_size(parent, &parents);
  for (int to = 0; to < parents && rank == 1; to++) MPI_Send(&late, 1, MPI_INT, to, 0, parent);
  MPI_Comm_disconnect(&parent);
  /* This may take the parent's old handle. */
  MPI_Comm_dup(MPI_COMM_WORLD, &all);
  MPI_Comm_get_parent(&parent);
  CHECK(parent == MPI_COMM_NULL);
}

static void several_programs(void) {
  char *commands[] = {self, self}, *first[] = {"numbered", "0", NULL}, *second[] = {"numbered", "1", NULL};
  char **arguments[] = {first, second};
  int counts[] = {1, 2};
  MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_NULL};
  MPI_Comm inter;
  MPI_Info_create(&infos[1]);
  MPI_Info_set(infos[1], "wdir", "/");
  MPI_Comm_spawn_multiple(2, commands, arguments, counts, infos, 0, MPI_COMM_WORLD, &inter, MPI_ERRCODES_IGNORE);
  MPI_Info_free(&infos[1]);
  exchange(inter);
  MPI_Comm_disconnect(&inter);
}

static void numbered_child(MPI_Comm parent, int program) {
  char directory[4096];
  int *number, found;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &number, &found);
  CHECK(size == 3 && program == (rank > 0) && found && *number == program);
  CHECK(getcwd(directory, sizeof directory) && (program == 0 || !strcmp(directory, "/")));
  exchange(parent);
  MPI_Comm_disconnect(&parent);
}

/* Rank 0 alone spawns two jobs, and brings the second together with the first and then with the other ranks. */
static void strangers(void) {
  char *first[] = {"first", NULL}, *second[] = {"second", NULL};
  MPI_Comm inter[2], with[2], bridge, rest;
  MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &rest);
  if (rank == 0) {
    for (int job = 0; job < 2; job++) {
      MPI_Comm_spawn(self, job ? second : first, 2, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter[job], MPI_ERRCODES_IGNORE);
      with[job] = merged(inter[job], 0);
    }
    MPI_Intercomm_create(with[0], 0, with[1], 1, 7, &bridge);
    exchange(bridge);
    MPI_Comm_disconnect(&bridge);
    MPI_Bcast(&size, 1, MPI_INT, 0, with[1]);
  }
  if (size > 1) {
    MPI_Intercomm_create(rank == 0 ? with[1] : rest, 0, MPI_COMM_WORLD, rank == 0, 8, &bridge);
    exchange(bridge);
    MPI_Comm_disconnect(&bridge);
  }
  for (int job = 0; job < 2 && rank == 0; job++) {
    MPI_Comm_disconnect(&with[job]);
    MPI_Comm_disconnect(&inter[job]);
  }
  MPI_Comm_free(&rest);
}

static void stranger_child(MPI_Comm parent, int is_second) {
  MPI_Comm with = merged(parent, 1), bridge;
  int parents = 0;
  MPI_Intercomm_create(is_second ? MPI_COMM_WORLD : with, 0, with, 0, 7, &bridge);
  exchange(bridge);
  MPI_Comm_disconnect(&bridge);
  if (is_second) MPI_Bcast(&parents, 1, MPI_INT, 0, with);
  if (parents > 1) {
    MPI_Intercomm_create(with, 0, MPI_COMM_NULL, 0, 8, &bridge);
    exchange(bridge);
    MPI_Comm_disconnect(&bridge);
  }
  MPI_Comm_disconnect(&with);
  MPI_Comm_disconnect(&parent);
}

static void mistakes(void) {
  MPI_Comm inter, world = MPI_COMM_WORLD;
  int codes[2] = {MPI_SUCCESS, MPI_SUCCESS};
  MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_Comm_spawn("./no such program", MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, world, &inter, codes),
              MPI_ERR_SPAWN);
  CHECK(codes[0] != MPI_SUCCESS && codes[1] != MPI_SUCCESS);
  CHECK_CLASS(MPI_Comm_spawn(self, MPI_ARGV_NULL, -1, MPI_INFO_NULL, 0, world, &inter, codes), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Comm_spawn(self, MPI_ARGV_NULL, 1, MPI_INFO_NULL, size, world, &inter, codes), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Comm_disconnect(&world), MPI_ERR_COMM);
}

int main(int argc, char **argv) {
  MPI_Comm parent;
  start(&argc, &argv);
  self = realpath(argv[0], NULL);
  MPI_Comm_get_parent(&parent);
  CHECK((parent == MPI_COMM_NULL) == (argc == 1));
  if (argc == 1) {
    strangers();
    one_program();
    several_programs();
    mistakes();
  } else if (!strcmp(argv[1], "plain")) {
    plain_child(parent, argc, argv);
  } else if (!strcmp(argv[1], "numbered")) {
    numbered_child(parent, atoi(argv[2]));
  } else {
    stranger_child(parent, !strcmp(argv[1], "second"));
  }
  free(self);
  return finish();
}
