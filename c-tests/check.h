/* What every test program uses. It is plain C99 (or C++) and works with any MPI library.
 *
 *   int main(int argc, char **argv) {
 *     start(&argc, &argv);
 *     CHECK_EQ(size, 2);
 *     return finish();
 *   }
 *
 * A failed check prints where it is and what it found, and ends the job: the other ranks would only wait for this one.
 */
#ifndef CHECK_H
#define CHECK_H

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In MPI_COMM_WORLD, once start has been called. */
static int rank = -1, size = -1;

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, "%s is false", #condition))

/* For any two integers. */
#define CHECK_EQ(found, expected) check_equal(__FILE__, __LINE__, #found, (long long)(found), (long long)(expected))

/* The call must return an error of this class, so its object needs the handler MPI_ERRORS_RETURN. */
#define CHECK_CLASS(call, expected) check_class(__FILE__, __LINE__, #call, (call), #expected, (expected))

static inline void check_failed(const char *file, int line, const char *format, ...) {
  int initialized = 0, finalized = 0;
  char text[2048];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fprintf(stderr, "%s:%d: rank %d of %d: %s\n", file, line, rank, size, text);
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  if (initialized && !finalized) MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

static inline void check_equal(const char *file, int line, const char *what, long long found, long long expected) {
  if (found != expected) check_failed(file, line, "%s is %lld, but should be %lld", what, found, expected);
}

static inline void check_class(const char *file, int line, const char *call, int code, const char *name, int expected) {
  char text[MPI_MAX_ERROR_STRING] = "";
  int found = MPI_SUCCESS, length;
  if (code != MPI_SUCCESS) MPI_Error_class(code, &found);
  if (found == expected) return;
  MPI_Error_string(code, text, &length);
  check_failed(file, line, "%s gave class %d (%s), but should give %s", call, found, text, name);
}

/* For a program that has initialised MPI in its own way. */
static inline void started(void) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

static inline void start(int *argc, char ***argv) {
  CHECK_EQ(MPI_Init(argc, argv), MPI_SUCCESS);
  started();
}

static inline int finish(void) {
  CHECK_EQ(MPI_Finalize(), MPI_SUCCESS);
  return 0;
}

#endif
