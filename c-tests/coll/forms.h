/* Runs a collective in the form that `form` names, so that one test serves all of them. */
#ifndef FORMS_H
#define FORMS_H

#include "../check.h"

enum { BLOCKING, NONBLOCKING, PERSISTENT };
static int form;
static MPI_Request form_request;

#define SUCCEEDS(call) CHECK_EQ(call, MPI_SUCCESS)
#define AWAIT() SUCCEEDS(MPI_Wait(&form_request, MPI_STATUS_IGNORE))

#if MPI_VERSION >= 4
#define FORMS 3
#define RUN_PERSISTENT(name, ...)                                            \
  (SUCCEEDS(MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &form_request)), \
   SUCCEEDS(MPI_Start(&form_request)), AWAIT(), SUCCEEDS(MPI_Request_free(&form_request)))
#else
#define FORMS 2
#define RUN_PERSISTENT(name, ...) abort()
#endif

#define RUN(name, nonblocking_name, ...)                                                          \
  (form == BLOCKING      ? SUCCEEDS(MPI_##name(__VA_ARGS__))                                      \
   : form == NONBLOCKING ? (SUCCEEDS(MPI_##nonblocking_name(__VA_ARGS__, &form_request)), AWAIT()) \
                         : RUN_PERSISTENT(name, __VA_ARGS__))

/* The most ranks that these programs have room for. */
enum { MOST = 16 };

#endif
