/* Every constructor of communicators. Each result must have the right members and keep its messages apart. */
#include "../check.h"

static int rank_in(MPI_Comm comm) {
  int value;
  MPI_Comm_rank(comm, &value);
  return value;
}

static int size_of(MPI_Comm comm) {
  int value;
  MPI_Comm_size(comm, &value);
  return value;
}

static int compare(MPI_Comm one, MPI_Comm other) {
  int result;
  MPI_Comm_compare(one, other, &result);
  return result;
}

/* Checks that rank r of the group that `comm` talks to is first + r * stride in the world, and frees `comm`. */
static void check_peers(MPI_Comm *comm, int count, int first, int stride) {
  int found[16], is_inter, peers = size_of(*comm);
  MPI_Comm_test_inter(*comm, &is_inter);
  if (is_inter) MPI_Comm_remote_size(*comm, &peers);
  CHECK_EQ(peers, count);
  MPI_Allgather(&rank, 1, MPI_INT, found, 1, MPI_INT, *comm);
  for (int r = 0; r < count; r++) CHECK_EQ(found[r], first + r * stride);
  MPI_Comm_free(comm);
  CHECK(*comm == MPI_COMM_NULL);
}

static void duplicates(void) {
  enum { COUNT = 600 };
  static MPI_Comm comms[COUNT];
  static MPI_Request requests[COUNT];
  static int sent[COUNT];
  for (int i = 0; i < COUNT; i++) {
    requests[i] = MPI_REQUEST_NULL;
    if (i % 100 < 3) MPI_Comm_idup(MPI_COMM_WORLD, &comms[i], &requests[i]);
    else MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
  }
  for (int i = COUNT - 1; i >= 0; i--) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  CHECK_EQ(compare(comms[0], comms[0]), MPI_IDENT);
  CHECK_EQ(compare(comms[0], comms[9]), MPI_CONGRUENT);
  for (int i = 0; i < COUNT; i++) {
    sent[i] = i;
    MPI_Isend(&sent[i], 1, MPI_INT, (rank + 1) % size, 0, comms[i], &requests[i]);
  }
  for (int i = COUNT - 1; i >= 0; i--) {
    int value;
    MPI_Request receive;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i], &receive);
    MPI_Comm_free(&comms[i]);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    CHECK_EQ(value, i);
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  }
}

static void parts(void) {
  MPI_Comm comm;
  MPI_Group world, same_parity;
  int count = (size + 1 - rank % 2) / 2, range[1][3] = {{rank % 2, size - 1, 2}};
  MPI_Comm_split(MPI_COMM_WORLD, 7, -rank, &comm);
  CHECK_EQ(compare(comm, MPI_COMM_WORLD), size == 1 ? MPI_CONGRUENT : MPI_SIMILAR);
  check_peers(&comm, size, size - 1, -1);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? MPI_UNDEFINED : 0, 0, &comm);
  if (rank == 0) CHECK(comm == MPI_COMM_NULL);
  else check_peers(&comm, size - 1, 1, 1);
  MPI_Comm_split_type(MPI_COMM_WORLD, rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
  CHECK_EQ(comm == MPI_COMM_NULL, rank == 1);
  if (rank != 1) MPI_Comm_free(&comm);

  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_range_incl(world, 1, range, &same_parity);
  MPI_Comm_create(MPI_COMM_WORLD, same_parity, &comm);
  check_peers(&comm, count, rank % 2, 2);
  if (rank % 2 == 0) {
    MPI_Comm_create_group(MPI_COMM_WORLD, same_parity, 3, &comm);
    check_peers(&comm, count, 0, 2);
  }
  MPI_Comm_create(MPI_COMM_WORLD, MPI_GROUP_EMPTY, &comm);
  CHECK(comm == MPI_COMM_NULL);
  MPI_Group_free(&same_parity);
  MPI_Group_free(&world);
}

static void intercommunicators(void) {
  MPI_Comm side, inter, comm;
  MPI_Group group;
  int lower = size / 2, is_upper = rank >= lower;
  int count = is_upper ? lower : size - lower, first = is_upper ? 0 : lower, members;
  MPI_Comm_split(MPI_COMM_WORLD, is_upper, 0, &side);
  MPI_Intercomm_create(side, size_of(side) - 1, MPI_COMM_WORLD, first + count - 1, 5, &inter);
  CHECK_EQ(compare(inter, side), MPI_UNEQUAL);
  MPI_Comm_remote_group(inter, &group);
  MPI_Group_size(group, &members);
  CHECK_EQ(members, count);
  MPI_Group_free(&group);

  MPI_Comm_dup(inter, &comm);
  check_peers(&comm, count, first, 1);
  MPI_Comm_split(inter, 0, -rank, &comm);
  check_peers(&comm, count, first + count - 1, -1);
  MPI_Comm_split(inter, is_upper, 0, &comm);
  CHECK(comm == MPI_COMM_NULL);
  MPI_Comm_group(side, &group);
  MPI_Comm_create(inter, group, &comm);
  check_peers(&comm, count, first, 1);
  MPI_Group_free(&group);
  MPI_Intercomm_merge(inter, is_upper, &comm);
  check_peers(&comm, size, 0, 1);
  MPI_Intercomm_merge(inter, !is_upper, &comm);
  CHECK_EQ(rank_in(comm), (rank + size - lower) % size);
  MPI_Comm_free(&comm);
  check_peers(&inter, count, first, 1);
  MPI_Comm_free(&side);
}

static void check_hint(MPI_Comm comm, const char *key, const char *expected) {
  MPI_Info info;
  char value[64];
  int found;
  MPI_Comm_get_info(comm, &info);
  MPI_Info_get(info, key, 63, value, &found);
  CHECK(found && strcmp(value, expected) == 0);
  MPI_Info_free(&info);
}

static void names_and_hints(void) {
  MPI_Comm comm;
  MPI_Info info;
  char name[MPI_MAX_OBJECT_NAME];
  int length;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
  check_hint(comm, "mpi_assert_no_any_tag", "true");
  MPI_Comm_get_name(comm, name, &length);
  CHECK_EQ(length, 0);
  MPI_Comm_set_name(comm, " halo");
  MPI_Comm_get_name(comm, name, &length);
  CHECK(strcmp(name, " halo") == 0);
  MPI_Info_set(info, "mpi_assert_no_any_tag", "false");
  MPI_Comm_set_info(comm, info);
  check_hint(comm, "mpi_assert_no_any_tag", "false");
  MPI_Comm_free(&comm);
#if MPI_VERSION >= 4
  MPI_Request request;
  MPI_Info_set(info, "mpi_assert_exact_length", "true");
  MPI_Comm_idup_with_info(MPI_COMM_WORLD, info, &comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_hint(comm, "mpi_assert_exact_length", "true");
  MPI_Comm_free(&comm);
  MPI_Info_set(info, "mpi_hw_resource_type", "no such thing");
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &comm);
  CHECK(comm == MPI_COMM_NULL);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &comm);
  CHECK(comm == MPI_COMM_NULL || size_of(comm) < size);
#endif
  MPI_Info_free(&info);
}

int main(int argc, char **argv) {
  MPI_Comm comm = MPI_COMM_WORLD;
  start(&argc, &argv);
  duplicates();
  parts();
  if (size > 1) intercommunicators();
  names_and_hints();
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  CHECK_CLASS(MPI_Comm_free(&comm), MPI_ERR_COMM);
  CHECK_CLASS(MPI_Comm_split(MPI_COMM_WORLD, -5, 0, &comm), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Intercomm_merge(MPI_COMM_WORLD, 0, &comm), MPI_ERR_COMM);
  return finish();
}
