/* Handles and statuses survive the trip to an integer and back, and the library says which ABI it has. */
#include "../check.h"

static void sum(void *in, void *inout, int *len, MPI_Datatype *type) { (void)in, (void)inout, (void)len, (void)type; }

static void handles(void) {
  MPI_Comm comms[] = {MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL};
  MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_DOUBLE_INT, MPI_INTEGER, MPI_DATATYPE_NULL};
  MPI_Errhandler handlers[] = {MPI_ERRHANDLER_NULL, MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN, MPI_ERRORS_RETURN};
  MPI_Group groups[] = {MPI_GROUP_NULL, MPI_GROUP_EMPTY, MPI_GROUP_EMPTY, MPI_GROUP_NULL};
  MPI_Info infos[] = {MPI_INFO_NULL, MPI_INFO_ENV, MPI_INFO_ENV, MPI_INFO_NULL};
  MPI_Message messages[] = {MPI_MESSAGE_NULL, MPI_MESSAGE_NO_PROC, MPI_MESSAGE_NO_PROC, MPI_MESSAGE_NULL};
  MPI_Op ops[] = {MPI_OP_NULL, MPI_SUM, MPI_NO_OP, MPI_OP_NULL};
  MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};

  MPI_Comm_dup(MPI_COMM_SELF, &comms[3]);
  MPI_Type_contiguous(2, MPI_INT, &types[3]);
  MPI_Comm_group(MPI_COMM_SELF, &groups[3]);
  MPI_Info_create(&infos[3]);
  MPI_Op_create(sum, 1, &ops[3]);
  MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[3]);
  MPI_Mprobe(0, 0, MPI_COMM_SELF, &messages[3], MPI_STATUS_IGNORE);

  for (int i = 0; i < 4; i++) {
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(comms[i])) == comms[i]);
    CHECK(MPI_Type_f2c(MPI_Type_c2f(types[i])) == types[i]);
    CHECK(MPI_Errhandler_f2c(MPI_Errhandler_c2f(handlers[i])) == handlers[i]);
    CHECK(MPI_Group_f2c(MPI_Group_c2f(groups[i])) == groups[i]);
    CHECK(MPI_Info_f2c(MPI_Info_c2f(infos[i])) == infos[i]);
    CHECK(MPI_Message_f2c(MPI_Message_c2f(messages[i])) == messages[i]);
    CHECK(MPI_Op_f2c(MPI_Op_c2f(ops[i])) == ops[i]);
    CHECK(MPI_Request_f2c(MPI_Request_c2f(requests[i])) == requests[i]);
#if MPI_VERSION >= 5
    CHECK(MPI_Comm_fromint(MPI_Comm_toint(comms[i])) == comms[i]);
    CHECK(MPI_Type_fromint(MPI_Type_toint(types[i])) == types[i]);
    CHECK(MPI_Errhandler_fromint(MPI_Errhandler_toint(handlers[i])) == handlers[i]);
    CHECK(MPI_Group_fromint(MPI_Group_toint(groups[i])) == groups[i]);
    CHECK(MPI_Info_fromint(MPI_Info_toint(infos[i])) == infos[i]);
    CHECK(MPI_Message_fromint(MPI_Message_toint(messages[i])) == messages[i]);
    CHECK(MPI_Op_fromint(MPI_Op_toint(ops[i])) == ops[i]);
    CHECK(MPI_Request_fromint(MPI_Request_toint(requests[i])) == requests[i]);
#endif
  }
  CHECK(MPI_File_f2c(MPI_File_c2f(MPI_FILE_NULL)) == MPI_FILE_NULL);
  CHECK(MPI_Win_f2c(MPI_Win_c2f(MPI_WIN_NULL)) == MPI_WIN_NULL);
#if MPI_VERSION >= 4
  CHECK(MPI_Session_f2c(MPI_Session_c2f(MPI_SESSION_NULL)) == MPI_SESSION_NULL);
#endif
#if MPI_VERSION >= 5
  CHECK(MPI_File_fromint(MPI_File_toint(MPI_FILE_NULL)) == MPI_FILE_NULL);
  CHECK(MPI_Win_fromint(MPI_Win_toint(MPI_WIN_NULL)) == MPI_WIN_NULL);
  CHECK(MPI_Session_fromint(MPI_Session_toint(MPI_SESSION_NULL)) == MPI_SESSION_NULL);
#endif
#ifdef MPI_ABI_VERSION
  /* The standard ABI keeps the numbers below 4096 for predefined handles. */
  CHECK_EQ(MPI_Comm_toint(MPI_COMM_WORLD), 0x101);
  CHECK(MPI_Comm_toint(comms[3]) >= 4096);
#endif

  MPI_Mrecv(NULL, 0, MPI_INT, &messages[3], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[3], MPI_STATUS_IGNORE);
  MPI_Op_free(&ops[3]);
  MPI_Info_free(&infos[3]);
  MPI_Group_free(&groups[3]);
  MPI_Type_free(&types[3]);
  MPI_Comm_free(&comms[3]);
}

static void check_status(const MPI_Status *status) {
  int count;
  MPI_Get_count(status, MPI_SHORT, &count);
  CHECK(count == 3 && status->MPI_SOURCE == 0 && status->MPI_TAG == 9 && status->MPI_ERROR == 5);
}

static void statuses(void) {
  short sent[3] = {0}, received[3];
  MPI_Status status, back;
  MPI_Fint words[sizeof(MPI_Status) / sizeof(MPI_Fint) + 1], *guard = &words[sizeof(MPI_Status) / sizeof(MPI_Fint)];
  MPI_Sendrecv(sent, 3, MPI_SHORT, 0, 9, received, 3, MPI_SHORT, 0, 9, MPI_COMM_SELF, &status);
  status.MPI_ERROR = 5;
  *guard = 77;
  MPI_Status_c2f(&status, words);
  MPI_Status_f2c(words, &back);
  check_status(&back);
  CHECK_EQ(*guard, 77);
  CHECK(MPI_F_STATUS_IGNORE != words && MPI_F_STATUSES_IGNORE != words);
#if MPI_VERSION >= 5
  MPI_F08_status modern, again;
  CHECK(words[MPI_F_SOURCE] == 0 && words[MPI_F_TAG] == 9 && words[MPI_F_ERROR] == 5);
  memset(&back, 0, sizeof back);
  MPI_Status_c2f08(&status, &modern);
  MPI_Status_f082f(&modern, words);
  MPI_Status_f2f08(words, &again);
  MPI_Status_f082c(&again, &back);
  check_status(&back);
#endif
}

static void versions(void) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int major, minor, length;
  MPI_Get_version(&major, &minor);
  CHECK(major == MPI_VERSION && minor == MPI_SUBVERSION);
  MPI_Get_library_version(text, &length);
  CHECK_EQ(length, strlen(text));
#if defined(OPEN_MPI)
  CHECK(strstr(text, "Open MPI v") == text);
#elif defined(MPICH)
  CHECK(strstr(text, "MPICH Version:\t") == text);
#endif
}

#ifdef MPI_ABI_VERSION
static void check_key(MPI_Info info, const char *key, const char *expected) {
  char value[16];
  int length = sizeof value, flag;
  MPI_Info_get_string(info, key, &length, value, &flag);
  CHECK(flag && strcmp(value, expected) == 0);
}

static void abi(void) {
  int major, minor, yes = -1, no = -1, is_set;
  MPI_Info info;
  MPI_Abi_get_version(&major, &minor);
  CHECK(major == MPI_ABI_VERSION && minor == MPI_ABI_SUBVERSION);
  MPI_Abi_get_info(&info);
  check_key(info, "mpi_aint_size", "8");
  MPI_Info_free(&info);

  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Abi_get_fortran_info(&info);
  check_key(info, "mpi_integer_size", "4");
  check_key(info, "mpi_real8_supported", "true");
  CHECK_CLASS(MPI_Abi_set_fortran_info(info), MPI_ERR_ABI);
  MPI_Info_free(&info);
  MPI_Abi_get_fortran_booleans(sizeof yes, &yes, &no, &is_set);
  CHECK(is_set && yes == 1 && no == 0);
  CHECK_CLASS(MPI_Abi_set_fortran_booleans(sizeof yes, &yes, &no), MPI_ERR_ABI);
}
#endif

int main(int argc, char **argv) {
  versions();
  start(&argc, &argv);
  handles();
  statuses();
#ifdef MPI_ABI_VERSION
  abi();
#endif
  return finish();
}
