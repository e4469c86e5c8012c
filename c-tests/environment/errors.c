/* Which handler hears of an error, and the classes, codes and strings that a program adds. */
#include "../check.h"

static MPI_Comm blamed;
static int handled;

static void note(MPI_Comm *comm, int *code, ...) {
  blamed = *comm;
  handled = *code;
}

static void note_win(MPI_Win *win, int *code, ...) {
  (void)win;
  handled = *code;
}

static void note_file(MPI_File *file, int *code, ...) {
  (void)file;
  handled = *code;
}

static void communicators(void) {
  MPI_Errhandler handler;
  MPI_Comm child;
  char text[MPI_MAX_ERROR_STRING];
  int value;
  MPI_Comm_create_errhandler(note, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  MPI_Comm_dup(MPI_COMM_WORLD, &child);
  CHECK_EQ(MPI_Comm_remote_size(child, &value), MPI_ERR_COMM);
  CHECK(blamed == child && handled == MPI_ERR_COMM);
  MPI_Error_string(handled, text, &value);
  CHECK(strstr(text, "MPI_Comm_remote_size") != NULL);

  MPI_Type_size(MPI_DATATYPE_NULL, &value);
  CHECK(blamed == MPI_COMM_WORLD && handled == MPI_ERR_TYPE);
  MPI_Comm_get_errhandler(child, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Type_size(MPI_DATATYPE_NULL, &value);
  CHECK(blamed == MPI_COMM_SELF);
  CHECK_EQ(MPI_Comm_call_errhandler(child, MPI_ERR_IO), MPI_SUCCESS);
  CHECK(blamed == child && handled == MPI_ERR_IO);
  MPI_Errhandler_free(&handler);
  MPI_Comm_free(&child);
#if MPI_VERSION >= 5
  MPI_Errhandler_create(note, &handler);
  MPI_Errhandler_set(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  MPI_Errhandler_get(MPI_COMM_WORLD, &handler);
  CHECK_EQ(MPI_Errhandler_free(&handler), MPI_SUCCESS);
#endif
}

static void windows_and_files(void) {
  MPI_Errhandler handler, old;
  MPI_Win win;
  MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, MPI_COMM_SELF, &win);
  MPI_Win_get_errhandler(win, &old);
  CHECK(old == MPI_ERRORS_ARE_FATAL);
  MPI_Win_create_errhandler(note_win, &handler);
  CHECK_CLASS(MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler), MPI_ERR_ARG);
  MPI_Win_set_errhandler(win, handler);
  MPI_Win_call_errhandler(win, MPI_ERR_DISP);
  CHECK_EQ(handled, MPI_ERR_DISP);
  MPI_Errhandler_free(&handler);
  MPI_Win_free(&win);

  MPI_File_get_errhandler(MPI_FILE_NULL, &old);
  CHECK(old == MPI_ERRORS_RETURN);
  MPI_File_create_errhandler(note_file, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_File_call_errhandler(MPI_FILE_NULL, MPI_ERR_QUOTA);
  CHECK_EQ(handled, MPI_ERR_QUOTA);
  MPI_Errhandler_free(&handler);
}

static void added_codes(void) {
  char text[MPI_MAX_ERROR_STRING];
  int added_class, code, found, *last;
  MPI_Add_error_class(&added_class);
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &found);
  CHECK(found && *last == added_class && added_class > MPI_ERR_LASTCODE);
  MPI_Add_error_code(added_class, &code);
  CHECK_CLASS(code, added_class);
  MPI_Add_error_string(code, "the mesh is torn");
  MPI_Error_string(code, text, &found);
  CHECK(strcmp(text, "the mesh is torn") == 0);
  CHECK_CLASS(MPI_Add_error_string(MPI_ERR_TAG, "mine"), MPI_ERR_ARG);
#if MPI_VERSION >= 5
  CHECK_CLASS(MPI_Remove_error_class(added_class), MPI_ERR_ARG);
  CHECK_EQ(MPI_Remove_error_string(code), MPI_SUCCESS);
  CHECK_EQ(MPI_Remove_error_code(code), MPI_SUCCESS);
  CHECK_EQ(MPI_Remove_error_class(added_class), MPI_SUCCESS);
  CHECK_CLASS(MPI_Error_class(code, &found), MPI_ERR_ARG);
#endif
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  communicators();
  windows_and_files();
  added_codes();
  return finish();
}
