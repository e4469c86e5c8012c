/* Accesses that meet: in atomic mode, at the shared file pointer, and with a rank that is outside MPI. */
#include "files.h"

#include <sys/stat.h>
#include <time.h>

enum { CELLS = 200, TURNS = 20, MOST_RANKS = 8 };

/* Makes no MPI call until the file has so many bytes. */
static void await_size(long bytes) {
  const struct timespec moment = {0, 1000000};
  struct stat facts;
  while (stat("data", &facts) != 0 || facts.st_size < bytes) nanosleep(&moment, NULL);
}

/* All ranks overwrite the same scattered cells, and every read sees one write whole. */
static void check_atomic_mode(void) {
  int data[2 * CELLS], flag;
  MPI_Datatype memory = spaced(1, 2, MPI_INT);
  MPI_Request request;
  MPI_File file = open_with(SCRATCH, "cb_buffer_size", "64");
  OK(MPI_File_get_atomicity(file, &flag));
  CHECK(!flag);
  OK(MPI_File_set_atomicity(file, 1));
  OK(MPI_File_get_atomicity(file, &flag));
  CHECK(flag);
  view_as(file, 0, MPI_INT, spaced(1, 3, MPI_INT), "native");
  for (int turn = 0; turn < TURNS; turn++) {
    int seen[CELLS];
    for (int i = 0; i < CELLS; i++) data[2 * i] = turn * size + rank;
    if (turn % 2) OK(MPI_File_iwrite_at(file, 0, data, CELLS, memory, &request));
    else OK(MPI_File_write_at_all(file, 0, data, CELLS, memory, MPI_STATUS_IGNORE));
    OK(MPI_File_read_at(file, 0, seen, CELLS, MPI_INT, MPI_STATUS_IGNORE));
    for (int i = 0; i < CELLS; i++) CHECK_EQ(seen[i], seen[0]);
    if (turn % 2) OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
  MPI_Type_free(&memory);
  OK(MPI_File_close(&file));
}

/* No record is lost, each rank's stay in order, and rank 0 need not be inside MPI for the others to go on. */
static void check_shared_pointer(void) {
  int all[2 * TURNS * MOST_RANKS], next[MOST_RANKS] = {0};
  MPI_File file = open_scratch();
  if (rank == 0) await_size(2 * sizeof(int) * (size - 1) * TURNS / 2);
  for (int turn = 0; turn < TURNS; turn++) {
    int record[2] = {rank, turn};
    OK(MPI_File_write_shared(file, record, 2, MPI_INT, MPI_STATUS_IGNORE));
  }
  publish(file);
  CHECK_EQ(read_plainly(all, sizeof all), 2 * sizeof(int) * TURNS * size);
  for (int i = 0; i < TURNS * size; i++) CHECK_EQ(all[2 * i + 1], next[all[2 * i]]++);
  OK(MPI_File_close(&file));
}

/* Two collective writes of several steps each reach the file while every rank stays outside MPI. */
static void check_overlap(void) {
  int data[2 * CELLS], all[2 * CELLS * MOST_RANKS];
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_File file = open_with(SCRATCH, "cb_buffer_size", "256");
  view_as(file, rank * sizeof(int), MPI_INT, spaced(1, size, MPI_INT), "native");
  for (int i = 0; i < 2 * CELLS; i++) data[i] = i * size + rank;
  OK(MPI_File_iwrite_all(file, data, CELLS, MPI_INT, &requests[0]));
  OK(MPI_File_iwrite_all(file, data + CELLS, CELLS, MPI_INT, &requests[1]));
  await_size(size * sizeof data);
  OK(MPI_Waitall(2, requests, statuses));
  publish(file);
  CHECK_EQ(read_plainly(all, sizeof all), size * sizeof data);
  for (int i = 0; i < 2 * CELLS * size; i++) CHECK_EQ(all[i], i);
  OK(MPI_File_close(&file));
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  enter_directory();
  check_atomic_mode();
  check_shared_pointer();
  check_overlap();
  leave_directory();
  return finish();
}
