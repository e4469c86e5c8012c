/* Sessions, one after another, and with the argument "world" also around MPI_Init and MPI_Finalize. */
#include "../check.h"

static int handled;

static void note(MPI_Session *session, int *code, ...) {
  (void)session;
  handled = *code;
}

static void join_halves(MPI_Group all) {
  MPI_Group first, rest;
  MPI_Comm inter;
  int zero = 0, sum;
  MPI_Group_incl(all, 1, &zero, &first);
  MPI_Group_excl(all, 1, &zero, &rest);
  MPI_Intercomm_create_from_groups(rank ? rest : first, 0, rank ? first : rest, 0, "halves", MPI_INFO_NULL,
                                   MPI_ERRORS_ARE_FATAL, &inter);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter);
  CHECK_EQ(sum, rank ? 0 : size * (size - 1) / 2);
  MPI_Comm_free(&inter);
  MPI_Group_free(&first);
  MPI_Group_free(&rest);
}

static void use(MPI_Session session) {
  MPI_Group group;
  MPI_Comm comm;
  MPI_Info info;
  char text[64];
  int sets, length = sizeof text, found, sum;
  MPI_Session_get_num_psets(session, MPI_INFO_NULL, &sets);
  CHECK(sets >= 2);
  MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &length, text);
  CHECK(strcmp(text, "mpi://WORLD") == 0);
  MPI_Group_from_session_pset(session, text, &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, comm);
  CHECK_EQ(sum, size * (size - 1) / 2);
  if (size > 1) join_halves(group);
  MPI_Session_get_pset_info(session, "mpi://WORLD", &info);
  MPI_Info_get(info, "mpi_size", 63, text, &found);
  CHECK(found && atoi(text) == size);
  MPI_Info_free(&info);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
}

static MPI_Session open_session(void) {
  MPI_Session session;
  MPI_Errhandler handler, copy;
  MPI_Group group;
  MPI_Info info;
  char level[64];
  int found;
  MPI_Info_create(&info);
  MPI_Info_set(info, "thread_level", "MPI_THREAD_FUNNELED");
  MPI_Session_create_errhandler(note, &handler);
  CHECK_EQ(MPI_Session_init(info, MPI_ERRORS_RETURN, &session), MPI_SUCCESS);
  MPI_Info_free(&info);
  MPI_Session_get_info(session, &info);
  MPI_Info_get(info, "thread_level", 63, level, &found);
  CHECK(found && strcmp(level, "MPI_THREAD_FUNNELED") == 0);
  MPI_Info_free(&info);
  CHECK_CLASS(MPI_Group_from_session_pset(session, "mpi://NOBODY", &group), MPI_ERR_ARG);
  MPI_Session_set_errhandler(session, handler);
  MPI_Session_get_errhandler(session, &copy);
  CHECK(copy == handler);
  MPI_Errhandler_free(&copy);
  MPI_Errhandler_free(&handler);
  MPI_Session_call_errhandler(session, MPI_ERR_OTHER);
  CHECK_EQ(handled, MPI_ERR_OTHER);
  return session;
}

int main(int argc, char **argv) {
  for (int round = 0; round < 3; round++) {
    MPI_Session session = open_session();
    if (argc > 1 && round == 0) start(&argc, &argv);
    if (argc > 1 && round == 1) finish();
    use(session);
    CHECK_EQ(MPI_Session_finalize(&session), MPI_SUCCESS);
    CHECK(session == MPI_SESSION_NULL);
  }
  return 0;
}
