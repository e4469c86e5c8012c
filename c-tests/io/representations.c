/* "external32", and a registered representation that holds an int as three digits. */
#include "files.h"

enum { DIGITS = 3, COUNT = 5 };

/* In "external32" a long has 4 bytes, so the holes of the view shrink too. */
static void check_external32(void) {
  long data[COUNT + 1];
  unsigned char bytes[512];
  MPI_Datatype filetype;
  MPI_Status status;
  MPI_Aint extent;
  MPI_File file = open_scratch();
  MPI_Type_vector(COUNT + 1, 1, size, MPI_LONG, &filetype);
  MPI_Type_commit(&filetype);
  view_as(file, 4 * rank, MPI_LONG, filetype, "external32");
  OK(MPI_File_get_type_extent(file, MPI_LONG, &extent));
  CHECK_EQ(extent, 4);
  for (int i = 0; i < COUNT; i++) data[i] = -1 - (i * size + rank);
  OK(MPI_File_write_all(file, data, COUNT, MPI_LONG, &status));
  CHECK_EQ(count_of(&status, MPI_LONG), COUNT);
  publish(file);
  CHECK_EQ(read_plainly(bytes, sizeof bytes), 4 * COUNT * size);
  for (int i = 0; i < 4 * COUNT * size; i++) CHECK_EQ(bytes[i], i % 4 == 3 ? 255 - i / 4 : 255);
  memset(data, 0, sizeof data);
  OK(MPI_File_read_at_all(file, 0, data, COUNT + 1, MPI_LONG, &status));
  CHECK_EQ(count_of(&status, MPI_LONG), COUNT);
  for (int i = 0; i <= COUNT; i++) CHECK_EQ(data[i], i < COUNT ? -1 - (i * size + rank) : 0);

  data[0] = rank == size - 1 ? 1L << 40 : 0;
  CHECK_CLASS(MPI_File_write_at_all(file, 0, data, COUNT, MPI_LONG, &status), MPI_ERR_CONVERSION);
  OK(MPI_File_close(&file));
}

static int *item(void *buffer, MPI_Datatype type, MPI_Offset index) {
  MPI_Aint lb, extent;
  int is_main;
  MPI_Is_thread_main(&is_main);
  CHECK(is_main);
  OK(MPI_Type_get_extent(type, &lb, &extent));
  return (int *)((char *)buffer + index * extent);
}

static int from_digits(void *buffer, MPI_Datatype type, int count, void *filed, MPI_Offset position, void *state) {
  CHECK(state == directory);
  for (int i = 0; i < count; i++) {
    char text[DIGITS + 1] = "";
    memcpy(text, (char *)filed + i * DIGITS, DIGITS);
    *item(buffer, type, position + i) = atoi(text);
  }
  return MPI_SUCCESS;
}

static int to_digits(void *buffer, MPI_Datatype type, int count, void *filed, MPI_Offset position, void *state) {
  CHECK(state == directory);
  for (int i = 0; i < count; i++) {
    char text[16];
    if (sprintf(text, "%03d", *item(buffer, type, position + i)) != DIGITS) return MPI_ERR_OTHER;
    memcpy((char *)filed + i * DIGITS, text, DIGITS);
  }
  return MPI_SUCCESS;
}

static int extent_in_digits(MPI_Datatype type, MPI_Aint *extent, void *state) {
  CHECK(state == directory);
  *extent = type == MPI_INT ? DIGITS : 1;
  return MPI_SUCCESS;
}

static void check_registered(void) {
  int data[2 * COUNT + 2] = {0};
  char text[256];
  MPI_Datatype filetype, memory = spaced(1, 2, MPI_INT);
  MPI_Request request;
  MPI_Status status;
  MPI_File file = open_scratch();
  OK(MPI_Register_datarep("digits", from_digits, to_digits, extent_in_digits, directory));
  CHECK_CLASS(MPI_Register_datarep("digits", from_digits, to_digits, extent_in_digits, NULL), MPI_ERR_DUP_DATAREP);
  MPI_Type_vector(COUNT + 1, 1, size, MPI_INT, &filetype);
  MPI_Type_commit(&filetype);
  view_as(file, DIGITS * rank, MPI_INT, filetype, "digits");
  data[0] = 1000;
  CHECK_CLASS(MPI_File_write_at(file, 0, data, 1, MPI_INT, &status), MPI_ERR_CONVERSION);
  for (int i = 0; i < COUNT; i++) data[2 * i] = 700 + i * size + rank;
  OK(MPI_File_write_all(file, data, COUNT, memory, &status));
  publish(file);
  CHECK_EQ(read_plainly(text, sizeof text), DIGITS * COUNT * size);
  CHECK(memcmp(text, "700701702703704", DIGITS * COUNT) == 0);
  memset(data, 0, sizeof data);
  OK(MPI_File_iread_at_all(file, 0, data, COUNT + 1, memory, &request));
  MPI_Type_free(&memory);
  OK(MPI_Wait(&request, &status));
  CHECK_EQ(count_of(&status, MPI_INT), COUNT);
  for (int i = 0; i < 2 * COUNT + 2; i++) CHECK_EQ(data[i], i % 2 || i == 2 * COUNT ? 0 : 700 + i / 2 * size + rank);

  OK(MPI_Register_datarep("unchanged", MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, extent_in_digits, directory));
  OK(MPI_File_set_view(file, 1, MPI_CHAR, MPI_CHAR, "unchanged", MPI_INFO_NULL));
  OK(MPI_File_read(file, text, 5, MPI_CHAR, &status));
  CHECK(memcmp(text, "00701", 5) == 0);
  CHECK_CLASS(MPI_File_read(file, data, 1, MPI_INT, &status), MPI_ERR_CONVERSION);
  OK(MPI_File_close(&file));
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  enter_directory();
  check_external32();
  check_registered();
  leave_directory();
  return finish();
}
