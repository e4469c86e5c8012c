/* A bad argument gets its error class and has no other effect. With an argument, the program makes one fatal call. */
#include "../check.h"

#include <stdint.h>

static void null_pointers(void) {
  int flag, count, lengths[] = {1, 1};
  char name[MPI_MAX_OBJECT_NAME];
  MPI_Datatype type;
  MPI_Op op;
  /* The compiler must not see that it is null. */
  void *volatile null = NULL;

  CHECK_CLASS(MPI_Comm_rank(MPI_COMM_WORLD, null), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Comm_free(null), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Wait(null, MPI_STATUS_IGNORE), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Waitall(2, null, MPI_STATUSES_IGNORE), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Waitall(0, null, null), MPI_SUCCESS);
  CHECK_CLASS(MPI_Type_indexed(2, lengths, null, MPI_INT, &type), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Comm_set_name(MPI_COMM_WORLD, null), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Comm_get_name(MPI_COMM_WORLD, null, &count), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Comm_get_name(MPI_COMM_WORLD, name, null), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Op_create(NULL, 1, &op), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Get_count(null, MPI_INT, &count), MPI_ERR_ARG);
  CHECK_CLASS(MPI_Status_c2f(null, lengths), MPI_ERR_ARG);

  CHECK_CLASS(MPI_Isend(&count, 1, MPI_INT, 0, 0, MPI_COMM_SELF, null), MPI_ERR_ARG);
  MPI_Iprobe(0, 0, MPI_COMM_SELF, &flag, MPI_STATUS_IGNORE);
  CHECK(!flag);
}

static void bad_handles(void) {
  int value;
  MPI_Comm comm, freed_comm;
  MPI_Datatype type, freed_type, types[] = {MPI_INT, MPI_DATATYPE_NULL};
  MPI_Aint places[] = {0, 8};
  int lengths[] = {1, 1};
  MPI_Group group;
  MPI_Request request;

  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  CHECK_CLASS(MPI_Comm_size((MPI_Comm)group, &value), MPI_ERR_COMM);
  CHECK_CLASS(MPI_Comm_size((MPI_Comm)MPI_INT, &value), MPI_ERR_COMM);
  CHECK_CLASS(MPI_Type_size((MPI_Datatype)comm, &value), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Type_size((MPI_Datatype)MPI_SUM, &value), MPI_ERR_TYPE);
  CHECK_CLASS(MPI_Comm_size(MPI_COMM_NULL, &value), MPI_ERR_COMM);
  type = MPI_INT;
  CHECK_CLASS(MPI_Type_create_struct(2, lengths, places, types, &type), MPI_ERR_TYPE);
  CHECK(type == MPI_DATATYPE_NULL);
  MPI_Group_free(&group);

  freed_comm = comm;
  MPI_Comm_free(&comm);
  CHECK_CLASS(MPI_Comm_size(freed_comm, &value), MPI_ERR_COMM);
  CHECK_CLASS(MPI_Comm_free(&freed_comm), MPI_ERR_COMM);
  MPI_Type_contiguous(2, MPI_INT, &type);
  freed_type = type;
  MPI_Type_free(&type);
  CHECK_CLASS(MPI_Type_commit(&freed_type), MPI_ERR_TYPE);

  /* What an uninitialised variable may hold. */
  for (int fill = 0; fill < 256; fill += 17) {
    memset(&comm, fill, sizeof comm);
    memset(&type, fill, sizeof type);
    memset(&request, fill, sizeof request);
    CHECK_CLASS(MPI_Comm_size(comm, &value), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Type_size(type, &value), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
  }
}

static void bad_numbers(void) {
  int value = 0, lengths[] = {1, -1}, places[] = {0, 1};
  volatile int negative = -1;
  char key[MPI_MAX_INFO_KEY + 2] = "";
  MPI_Datatype type, huge;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Info info;

  CHECK_CLASS(MPI_Send(&value, -1, MPI_INT, 0, 0, MPI_COMM_WORLD), MPI_ERR_COUNT);
  CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD), MPI_ERR_RANK);
  CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD), MPI_ERR_TAG);
  CHECK_CLASS(MPI_Send(MPI_IN_PLACE, 1, MPI_INT, 0, 0, MPI_COMM_WORLD), MPI_ERR_BUFFER);
  CHECK_CLASS(MPI_Irecv(&value, 1, MPI_INT, MPI_ROOT, 0, MPI_COMM_WORLD, &request), MPI_ERR_RANK);
  CHECK_CLASS(MPI_Irecv(&value, 1, MPI_INT, 0, -7, MPI_COMM_WORLD, &request), MPI_ERR_TAG);
  CHECK_CLASS(MPI_Bcast(&value, 1, MPI_INT, -7, MPI_COMM_WORLD), MPI_ERR_ROOT);
  CHECK_CLASS(MPI_Startall(negative, &request), MPI_ERR_COUNT);
  CHECK(MPI_Type_indexed(2, lengths, places, MPI_INT, &type) != MPI_SUCCESS);
  CHECK_CLASS(MPI_Type_create_subarray(1, lengths, lengths, places, 999, MPI_INT, &type), MPI_ERR_ARG);

  MPI_Type_contiguous(INT32_MAX, MPI_INT, &huge);
  CHECK_CLASS(MPI_Type_size(huge, &value), MPI_SUCCESS);
  CHECK_EQ(value, MPI_UNDEFINED);
  MPI_Type_free(&huge);

  MPI_Info_create(&info);
  CHECK_CLASS(MPI_Info_set(info, key, "value"), MPI_ERR_INFO_KEY);
  memset(key, 'k', sizeof key - 1);
  CHECK_CLASS(MPI_Info_set(info, key, "value"), MPI_ERR_INFO_KEY);
  MPI_Info_free(&info);
}

int main(int argc, char **argv) {
  const char *fatal = argc > 1 ? argv[1] : "";
  MPI_Datatype type;
  if (strcmp(fatal, "before") == 0) return MPI_Type_contiguous(2, MPI_INT, &type), 0;
  if (strcmp(fatal, "rank_before") == 0) return MPI_Comm_rank(MPI_COMM_WORLD, &rank), 0;
  start(&argc, &argv);
  if (strcmp(fatal, "after") == 0) return finish(), MPI_Barrier(MPI_COMM_WORLD), 0;

  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  null_pointers();
  bad_handles();
  bad_numbers();
  return finish();
}
