/* Attributes of communicators, datatypes and windows, with callbacks that call MPI or fail. */
#include "../check.h"

static int values[3], deletions, refuse, finalized_order;

static int copy_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag) {
  (void)comm, (void)key, (void)state;
  *(int **)out = (int *)in + 1;
  *flag = 1;
  return refuse ? MPI_ERR_OTHER : MPI_SUCCESS;
}

static int count_comm(MPI_Comm comm, int key, void *value, void *state) {
  int members;
  (void)key, (void)value;
  CHECK(state == values);
  CHECK_EQ(MPI_Comm_size(comm, &members), MPI_SUCCESS);
  deletions += !refuse;
  return refuse ? MPI_ERR_OTHER : MPI_SUCCESS;
}

static int count_type(MPI_Datatype type, int key, void *value, void *state) {
  (void)type, (void)key, (void)value, (void)state;
  deletions++;
  return MPI_SUCCESS;
}

/* As a library does: it frees its private communicator and its key when MPI ends. */
static int clean_up(MPI_Comm self, int key, void *value, void *state) {
  (void)self;
  finalized_order = 10 * finalized_order + (int)((int *)state - values);
  MPI_Barrier(*(MPI_Comm *)value);
  MPI_Comm_free((MPI_Comm *)value);
  return MPI_Comm_free_keyval(&key);
}

static void communicators(void) {
  MPI_Comm one, two;
  int key, freed, found, *value;
  MPI_Comm_dup(MPI_COMM_WORLD, &one);
  MPI_Comm_create_keyval(copy_next, count_comm, &key, values);
  MPI_Comm_set_attr(one, key, &values[2]);
  MPI_Comm_set_attr(one, key, &values[0]);
  CHECK_EQ(deletions, 1);
  MPI_Comm_dup(one, &two);
  MPI_Comm_get_attr(two, key, &value, &found);
  CHECK(found && value == &values[1]);
  MPI_Comm_delete_attr(two, key);
  MPI_Comm_get_attr(two, key, &value, &found);
  CHECK(!found && deletions == 2);
  MPI_Comm_free(&two);

  refuse = 1;
  CHECK(MPI_Comm_dup(one, &two) != MPI_SUCCESS);
  CHECK(MPI_Comm_free(&one) != MPI_SUCCESS);
  refuse = 0;
  freed = key;
  MPI_Comm_free_keyval(&key);
  CHECK_EQ(key, MPI_KEYVAL_INVALID);
  MPI_Comm_free(&one);
  CHECK_EQ(deletions, 3);
  CHECK_CLASS(MPI_Comm_set_attr(MPI_COMM_WORLD, freed, NULL), MPI_ERR_KEYVAL);

  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &value, &found);
  CHECK(found && *value >= 32767);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, &value, &found);
  CHECK(found && *value == MPI_ANY_SOURCE);
  CHECK_CLASS(MPI_Comm_delete_attr(MPI_COMM_WORLD, MPI_TAG_UB), MPI_ERR_KEYVAL);
}

static void old_names(void) {
  int key, found, *value;
  MPI_Keyval_create(NULL, count_comm, &key, values);
  MPI_Attr_put(MPI_COMM_WORLD, key, values);
  MPI_Attr_get(MPI_COMM_WORLD, key, &value, &found);
  CHECK(found && value == values);
  deletions = 0;
  MPI_Attr_delete(MPI_COMM_WORLD, key);
  CHECK_EQ(deletions, 1);
  MPI_Keyval_free(&key);
}

static void datatypes(void) {
  MPI_Datatype copy;
  int key, found, *value;
  MPI_Type_create_keyval(MPI_TYPE_DUP_FN, count_type, &key, NULL);
  CHECK_CLASS(MPI_Comm_set_attr(MPI_COMM_WORLD, key, values), MPI_ERR_KEYVAL);
  MPI_Type_set_attr(MPI_INT, key, values);
  MPI_Type_dup(MPI_INT, &copy);
  MPI_Type_get_attr(copy, key, &value, &found);
  CHECK(found && value == values);
  deletions = 0;
  MPI_Type_free(&copy);
  MPI_Type_delete_attr(MPI_INT, key);
  CHECK_EQ(deletions, 2);
  MPI_Type_free_keyval(&key);
}

static void windows(void) {
  MPI_Win win;
  int key, found, *value;
  MPI_Win_create(values, sizeof values, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &key, NULL);
  MPI_Win_set_attr(win, key, &values[1]);
  MPI_Win_get_attr(win, key, &value, &found);
  CHECK(found && value == &values[1]);
  MPI_Win_delete_attr(win, key);
  MPI_Win_get_attr(win, key, &value, &found);
  CHECK(!found);
  MPI_Win_free_keyval(&key);
  MPI_Win_free(&win);
}

int main(int argc, char **argv) {
  MPI_Comm libraries[3];
  start(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  communicators();
  old_names();
  datatypes();
  windows();
  for (int i = 1; i < 3; i++) {
    int key;
    MPI_Comm_dup(MPI_COMM_WORLD, &libraries[i]);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &key, &values[i]);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &libraries[i]);
  }
  finish();
  CHECK_EQ(finalized_order, 21);
  return 0;
}
