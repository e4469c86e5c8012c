/* Every call that reads or writes: each kind of position, alone and together, blocking, nonblocking and split. */
#include "files.h"

enum { COUNT = 6, MOST_RANKS = 8 };
enum way {
  AT, AT_ALL, I_AT, I_AT_ALL, SPLIT_AT_ALL,
  OWN, OWN_ALL, I_OWN, I_OWN_ALL, SPLIT_OWN_ALL,
  SHARED, I_SHARED, ORDERED, SPLIT_ORDERED,
  WAYS
};

static void write_by(enum way way, MPI_File file, MPI_Offset at, const int *data, MPI_Status *status) {
  MPI_Request request = MPI_REQUEST_NULL;
  switch (way) {
  case AT: OK(MPI_File_write_at(file, at, data, COUNT, MPI_INT, status)); break;
  case AT_ALL: OK(MPI_File_write_at_all(file, at, data, COUNT, MPI_INT, status)); break;
  case I_AT: OK(MPI_File_iwrite_at(file, at, data, COUNT, MPI_INT, &request)); break;
  case I_AT_ALL: OK(MPI_File_iwrite_at_all(file, at, data, COUNT, MPI_INT, &request)); break;
  case OWN: OK(MPI_File_write(file, data, COUNT, MPI_INT, status)); break;
  case OWN_ALL: OK(MPI_File_write_all(file, data, COUNT, MPI_INT, status)); break;
  case I_OWN: OK(MPI_File_iwrite(file, data, COUNT, MPI_INT, &request)); break;
  case I_OWN_ALL: OK(MPI_File_iwrite_all(file, data, COUNT, MPI_INT, &request)); break;
  case SHARED: OK(MPI_File_write_shared(file, data, COUNT, MPI_INT, status)); break;
  case I_SHARED: OK(MPI_File_iwrite_shared(file, data, COUNT, MPI_INT, &request)); break;
  case ORDERED: OK(MPI_File_write_ordered(file, data, COUNT, MPI_INT, status)); break;
  case SPLIT_AT_ALL:
    OK(MPI_File_write_at_all_begin(file, at, data, COUNT, MPI_INT));
    OK(MPI_File_write_at_all_end(file, data, status));
    break;
  case SPLIT_OWN_ALL:
    OK(MPI_File_write_all_begin(file, data, COUNT, MPI_INT));
    OK(MPI_File_write_all_end(file, data, status));
    break;
  default:
    OK(MPI_File_write_ordered_begin(file, data, COUNT, MPI_INT));
    OK(MPI_File_write_ordered_end(file, data, status));
  }
  if (request != MPI_REQUEST_NULL) OK(MPI_Wait(&request, status));
}

static void read_by(enum way way, MPI_File file, MPI_Offset at, int *data, MPI_Status *status) {
  MPI_Request request = MPI_REQUEST_NULL;
  switch (way) {
  case AT: OK(MPI_File_read_at(file, at, data, COUNT, MPI_INT, status)); break;
  case AT_ALL: OK(MPI_File_read_at_all(file, at, data, COUNT, MPI_INT, status)); break;
  case I_AT: OK(MPI_File_iread_at(file, at, data, COUNT, MPI_INT, &request)); break;
  case I_AT_ALL: OK(MPI_File_iread_at_all(file, at, data, COUNT, MPI_INT, &request)); break;
  case OWN: OK(MPI_File_read(file, data, COUNT, MPI_INT, status)); break;
  case OWN_ALL: OK(MPI_File_read_all(file, data, COUNT, MPI_INT, status)); break;
  case I_OWN: OK(MPI_File_iread(file, data, COUNT, MPI_INT, &request)); break;
  case I_OWN_ALL: OK(MPI_File_iread_all(file, data, COUNT, MPI_INT, &request)); break;
  case SHARED: OK(MPI_File_read_shared(file, data, COUNT, MPI_INT, status)); break;
  case I_SHARED: OK(MPI_File_iread_shared(file, data, COUNT, MPI_INT, &request)); break;
  case ORDERED: OK(MPI_File_read_ordered(file, data, COUNT, MPI_INT, status)); break;
  case SPLIT_AT_ALL:
    OK(MPI_File_read_at_all_begin(file, at, data, COUNT, MPI_INT));
    OK(MPI_File_read_at_all_end(file, data, status));
    break;
  case SPLIT_OWN_ALL:
    OK(MPI_File_read_all_begin(file, data, COUNT, MPI_INT));
    OK(MPI_File_read_all_end(file, data, status));
    break;
  default:
    OK(MPI_File_read_ordered_begin(file, data, COUNT, MPI_INT));
    OK(MPI_File_read_ordered_end(file, data, status));
  }
  if (request != MPI_REQUEST_NULL) OK(MPI_Wait(&request, status));
}

/* Each rank accesses its block. They take turns where the order would otherwise be open. */
static void access_blocks(enum way way, MPI_File file, int writes, int *data, MPI_Status *status) {
  MPI_Offset own, shared, before = way >= OWN && way < SHARED ? rank * COUNT : 1;
  int takes_turns = way == SHARED || way == I_SHARED;
  OK(MPI_File_seek(file, before, MPI_SEEK_SET));
  OK(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
  for (int turn = 0; turn < (takes_turns ? size : 1); turn++) {
    if (!takes_turns || turn == rank) {
      if (writes) write_by(way, file, rank * COUNT, data, status);
      else read_by(way, file, rank * COUNT, data, status);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
  OK(MPI_File_get_position(file, &own));
  OK(MPI_File_get_position_shared(file, &shared));
  CHECK_EQ(own, before + (way >= OWN && way < SHARED ? COUNT : 0));
  CHECK_EQ(shared, way >= SHARED ? size * COUNT : 0);
}

/* The view skips one int and then sees every other. */
static void check_way(enum way way, MPI_File file) {
  int data[COUNT], all[2 * COUNT * MOST_RANKS + 1], first = 1000 * (way + 1);
  MPI_Status status;
  for (int i = 0; i < COUNT; i++) data[i] = first + rank * COUNT + i;
  access_blocks(way, file, 1, data, &status);
  CHECK_EQ(count_of(&status, MPI_INT), COUNT);
  publish(file);
  CHECK_EQ(read_plainly(all, sizeof all), 2 * COUNT * size * sizeof(int));
  for (int i = 0; i < 2 * COUNT * size; i++) CHECK_EQ(all[i], i % 2 ? first + i / 2 : 0);

  /* The last rank's read meets the end of the file. */
  int found = rank == size - 1 ? COUNT - 2 : COUNT;
  OK(MPI_File_set_size(file, (2 * COUNT * size - 3) * sizeof(int)));
  memset(data, -1, sizeof data);
  access_blocks(way, file, 0, data, &status);
  CHECK_EQ(count_of(&status, MPI_INT), found);
  for (int i = 0; i < COUNT; i++) CHECK_EQ(data[i], i < found ? first + rank * COUNT + i : -1);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  enter_directory();
  MPI_File file = open_scratch();
  view_as(file, sizeof(int), MPI_INT, spaced(1, 2, MPI_INT), "native");
  for (int way = 0; way < WAYS; way++) check_way((enum way)way, file);
  OK(MPI_File_close(&file));
  leave_directory();
  return finish();
}
