/* The state of MPI, timers, memory and info objects. */
#include <stdint.h>

#include "../check.h"

static void check_state(int initialized, int finalized) {
  int flag;
  MPI_Initialized(&flag);
  CHECK_EQ(flag, initialized);
  MPI_Finalized(&flag);
  CHECK_EQ(flag, finalized);
}

static void info_objects(void) {
  MPI_Info info, copy;
  char text[MPI_MAX_INFO_KEY + 1];
  int count, found;
  MPI_Info_create(&info);
  MPI_Info_set(info, "first", "old");
  MPI_Info_set(info, "second", "2");
  MPI_Info_set(info, "first", "longer");
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "first");
  CHECK_CLASS(MPI_Info_delete(info, "first"), MPI_ERR_INFO_NOKEY);
  MPI_Info_free(&info);
  MPI_Info_get_nkeys(copy, &count);
  CHECK_EQ(count, 2);
  MPI_Info_get_nthkey(copy, 1, text);
  CHECK(strcmp(text, "second") == 0);
  MPI_Info_get_valuelen(copy, "first", &count, &found);
  CHECK(found && count == 6);
  MPI_Info_get(copy, "first", 4, text, &found);
  CHECK(found && strcmp(text, "long") == 0);
  MPI_Info_get(MPI_INFO_ENV, "maxprocs", 8, text, &found);
  CHECK(found && atoi(text) == size);
#if MPI_VERSION >= 4
  char program[] = "solver", *arguments[] = {program, NULL};
  MPI_Info_create_env(1, arguments, &info);
  count = 4;
  MPI_Info_get_string(info, "command", &count, text, &found);
  CHECK(found && count == 7 && strcmp(text, "sol") == 0);
  MPI_Info_free(&info);
#endif
#if MPI_VERSION >= 5
  MPI_Get_hw_resource_info(&info);
  MPI_Info_get(info, "sysfs://Machine", 8, text, &found);
  CHECK(found && strcmp(text, "true") == 0);
  MPI_Info_free(&info);
#endif
  MPI_Info_free(&copy);
}

static void memory(void) {
  MPI_Info info;
  char *block;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_minimum_memory_alignment", "1048576");
  for (MPI_Aint bytes = 0; bytes < 1 << 22; bytes = 300 * bytes + 1) {
    for (int aligned = 0; aligned < 2; aligned++) {
      CHECK_EQ(MPI_Alloc_mem(bytes, aligned ? info : MPI_INFO_NULL, &block), MPI_SUCCESS);
      CHECK_EQ((uintptr_t)block % (aligned ? 1 << 20 : 16), 0);
      memset(block, 1, (size_t)bytes);
      CHECK_EQ(MPI_Free_mem(block), MPI_SUCCESS);
    }
  }
  /* Many short blocks stay apart, also when every other one has been freed and made again. */
  enum { BLOCKS = 3000 };
  unsigned char *blocks[BLOCKS];
  for (int step = 1; step <= 2; step++) {
    for (int i = 0; i < BLOCKS; i += step) {
      if (step == 2) MPI_Free_mem(blocks[i]);
      MPI_Alloc_mem(i + 1, MPI_INFO_NULL, &blocks[i]);
      memset(blocks[i], i % 251, (size_t)i + 1);
    }
  }
  for (int i = 0; i < BLOCKS; i++) {
    CHECK_EQ(blocks[i][0], i % 251);
    CHECK_EQ(blocks[i][i], i % 251);
    CHECK_EQ(MPI_Free_mem(blocks[i]), MPI_SUCCESS);
  }
  CHECK_CLASS(MPI_Free_mem(blocks[0]), MPI_ERR_BASE);
  CHECK_CLASS(MPI_Alloc_mem((MPI_Aint)1 << 60, MPI_INFO_NULL, &block), MPI_ERR_NO_MEM);
  CHECK_CLASS(MPI_Free_mem(&info), MPI_ERR_BASE);
  MPI_Info_free(&info);
}

int main(int argc, char **argv) {
  char name[MPI_MAX_PROCESSOR_NAME];
  int level, flag, length;
  check_state(0, 0);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  started();
  check_state(1, 0);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  double before = MPI_Wtime();
  MPI_Query_thread(&flag);
  CHECK(level == MPI_THREAD_FUNNELED && flag == level);
  MPI_Is_thread_main(&flag);
  CHECK(flag);
  MPI_Get_processor_name(name, &length);
  CHECK(length > 0 && length == (int)strlen(name));
  CHECK_EQ(MPI_Pcontrol(1), MPI_SUCCESS);
  info_objects();
  memory();
  CHECK(MPI_Wtime() > before && MPI_Wtick() > 0 && MPI_Wtick() < 0.1);
  finish();
  check_state(1, 1);
  return 0;
}
