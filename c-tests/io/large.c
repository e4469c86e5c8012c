/* One write and one read of more than 2 GiB, which the kernel splits. The buffer is a few pages mapped many times. */
#include "files.h"

#include <sys/mman.h>

enum { BLOCK = 3 << 20, BLOCKS = 700 };

int main(int argc, char **argv) {
  const size_t bytes = (size_t)BLOCK * BLOCKS;
  MPI_Datatype block;
  MPI_Offset length;
  MPI_Status status;
  start(&argc, &argv);
  enter_directory();
  FILE *backing = tmpfile();
  CHECK(backing && ftruncate(fileno(backing), 2 * BLOCK) == 0);
  char *data = mmap(NULL, bytes, PROT_NONE, MAP_SHARED, fileno(backing), 0);
  CHECK(data != MAP_FAILED);
  /* The last block has pages of its own. */
  for (size_t i = 0; i < BLOCKS; i++) {
    off_t from = i == BLOCKS - 1 ? BLOCK : 0;
    CHECK(mmap(data + i * BLOCK, BLOCK, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fileno(backing), from) != MAP_FAILED);
  }
  char *last = data + bytes - BLOCK;
  for (int i = 0; i < BLOCK; i++) data[i] = (char)(i % 251), last[i] = (char)(i % 241);

  MPI_File file = open_scratch();
  MPI_Type_contiguous(BLOCK, MPI_CHAR, &block);
  MPI_Type_commit(&block);
  OK(MPI_File_write(file, data, BLOCKS, block, &status));
  CHECK_EQ(count_of(&status, block), BLOCKS);
  OK(MPI_File_get_size(file, &length));
  CHECK_EQ(length, bytes);
  memset(data, 0, BLOCK);
  memset(last, 0, BLOCK);
  OK(MPI_File_read_at_all(file, 0, data, BLOCKS, block, &status));
  CHECK_EQ(count_of(&status, block), BLOCKS);
  for (int i = 0; i < BLOCK; i++) CHECK(data[i] == (char)(i % 251) && last[i] == (char)(i % 241));
  MPI_Type_free(&block);
  OK(MPI_File_close(&file));
  leave_directory();
  return finish();
}
