/* Constants whose values differ between ABIs mean the same on the way in and on the way out. */
#include "../check.h"

static void ranks_and_tags(void) {
  MPI_Status status, statuses[3];
  MPI_Request requests[3] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Group world;
  int from[] = {MPI_PROC_NULL, 1}, to[2], dims[] = {2}, periods[] = {0}, before, after, kind;
  MPI_Comm line;

  status.MPI_ERROR = 1234;
  MPI_Recv(NULL, 0, MPI_INT, MPI_PROC_NULL, 3, MPI_COMM_WORLD, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL && status.MPI_TAG == MPI_ANY_TAG && status.MPI_ERROR == 1234);
  MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[2]);
  MPI_Send(NULL, 0, MPI_INT, 1 - rank, 6, MPI_COMM_WORLD);
  MPI_Waitall(3, requests, statuses);
  CHECK(statuses[1].MPI_SOURCE == MPI_ANY_SOURCE && statuses[1].MPI_TAG == MPI_ANY_TAG);
  CHECK(statuses[2].MPI_SOURCE == 1 - rank && statuses[2].MPI_TAG == 6 && requests[2] == MPI_REQUEST_NULL);

  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_translate_ranks(world, 2, from, world, to);
  CHECK(to[0] == MPI_PROC_NULL && to[1] == 1);
  MPI_Group_free(&world);

  MPI_Cart_create(MPI_COMM_WORLD, 1, dims, periods, 0, &line);
  MPI_Cart_shift(line, 0, 1, &before, &after);
  CHECK_EQ(rank == 0 ? before : after, MPI_PROC_NULL);
  MPI_Topo_test(line, &kind);
  CHECK_EQ(kind, MPI_CART);
  MPI_Comm_compare(line, MPI_COMM_WORLD, &kind);
  CHECK_EQ(kind, MPI_CONGRUENT);
  MPI_Comm_free(&line);
}

/* A request array longer than any that the library keeps on its stack. */
static void many_requests(void) {
  enum { COUNT = 1000 };
  static MPI_Request requests[COUNT];
  static MPI_Status statuses[COUNT];
  for (int i = 0; i < COUNT; i++) MPI_Irecv(NULL, 0, MPI_INT, 0, i, MPI_COMM_SELF, &requests[i]);
  for (int i = 0; i < COUNT; i++) MPI_Send(NULL, 0, MPI_INT, 0, i, MPI_COMM_SELF);
  MPI_Waitall(COUNT, requests, statuses);
  for (int i = 0; i < COUNT; i++) CHECK(requests[i] == MPI_REQUEST_NULL && statuses[i].MPI_TAG == i);
}

static void recipes(void) {
  int sizes[] = {8}, distribs[] = {MPI_DISTRIBUTE_CYCLIC}, dargs[] = {MPI_DISTRIBUTE_DFLT_DARG}, grid[] = {2};
  int integers[8], counts[3], combiner;
  MPI_Datatype array, element;
  MPI_Type_create_darray(2, 1, 1, sizes, distribs, dargs, grid, MPI_ORDER_FORTRAN, MPI_SHORT_INT, &array);
  MPI_Type_get_envelope(array, &counts[0], &counts[1], &counts[2], &combiner);
  CHECK_EQ(combiner, MPI_COMBINER_DARRAY);
  MPI_Type_get_contents(array, 8, 0, 1, integers, NULL, &element);
  CHECK(integers[4] == MPI_DISTRIBUTE_CYCLIC && integers[5] == MPI_DISTRIBUTE_DFLT_DARG);
  CHECK(integers[7] == MPI_ORDER_FORTRAN && element == MPI_SHORT_INT);
  MPI_Type_free(&array);
}

static int *attribute(MPI_Comm comm, int key) {
  int *value, flag;
  MPI_Comm_get_attr(comm, key, &value, &flag);
  return flag ? value : NULL;
}

static void attributes(void) {
  int copied, dropped, value;
  MPI_Comm copy;
  CHECK(*attribute(MPI_COMM_WORLD, MPI_TAG_UB) >= 32767);
  CHECK_EQ(*attribute(MPI_COMM_WORLD, MPI_IO), MPI_ANY_SOURCE);
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &copied, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &dropped, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, copied, &value);
  MPI_Comm_set_attr(MPI_COMM_WORLD, dropped, &value);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  CHECK(attribute(copy, copied) == &value && attribute(copy, dropped) == NULL);
  MPI_Comm_free(&copy);
  MPI_Comm_free_keyval(&copied);
  MPI_Comm_free_keyval(&dropped);
  CHECK_EQ(copied, MPI_KEYVAL_INVALID);
}

static int seen;

static void remember(MPI_Comm *comm, int *code, ...) {
  CHECK(*comm == MPI_COMM_SELF);
  seen = *code;
}

static void error_codes(void) {
  int added, code, found;
  MPI_Errhandler handler;
  MPI_Add_error_class(&added);
  MPI_Add_error_code(added, &code);
  MPI_Error_class(code, &found);
  CHECK(added > MPI_ERR_LASTCODE && found == added);
  CHECK(*attribute(MPI_COMM_WORLD, MPI_LASTUSEDCODE) >= added);

  MPI_Comm_create_errhandler(remember, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  const int codes[] = {MPI_ERR_TRUNCATE, MPI_ERR_IN_STATUS, MPI_ERR_PENDING, MPI_ERR_WIN, code, 20000};
  for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
    MPI_Comm_call_errhandler(MPI_COMM_SELF, codes[i]);
    CHECK_EQ(seen, codes[i]);
  }
}

static void strings(void) {
  char given[2 * MPI_MAX_OBJECT_NAME], name[MPI_MAX_OBJECT_NAME + 1];
  int length;
  memset(given, 'n', sizeof given);
  given[sizeof given - 1] = 0;
  name[MPI_MAX_OBJECT_NAME] = '!';
  MPI_Comm_set_name(MPI_COMM_SELF, given);
  MPI_Comm_get_name(MPI_COMM_SELF, name, &length);
  CHECK(length == MPI_MAX_OBJECT_NAME - 1 && name[length] == 0 && name[MPI_MAX_OBJECT_NAME] == '!');
}

static void sentinels(void) {
  int sum = rank + 1, other = 1 - rank, in, out, weighted;
  MPI_Comm graph;
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK_EQ(sum, 3);
  for (int weights = 0; weights < 2; weights++) {
    const int *volatile sentinel = weights ? MPI_WEIGHTS_EMPTY : MPI_UNWEIGHTED;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, !weights, &other, sentinel, !weights, &other, sentinel,
                                   MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    CHECK_EQ(weighted, weights);
    MPI_Comm_free(&graph);
  }
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  CHECK(provided == MPI_THREAD_SERIALIZED || provided == MPI_THREAD_MULTIPLE);
  started();
  ranks_and_tags();
  many_requests();
  recipes();
  attributes();
  strings();
  sentinels();
  error_codes();
  return finish();
}
