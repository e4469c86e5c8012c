/* Buffered sends complete whatever the receiver does, and their space is reclaimed in any order. */
#include <string.h>

#include "pattern.h"

enum { ROOM = 3 * (LONG + MPI_BSEND_OVERHEAD) };

static unsigned char *bytes, *attached;
static int next, previous;

static int buffer(int tag, MPI_Comm comm) {
    fill(bytes, LONG, tag);
    return MPI_Bsend(bytes, LONG, MPI_BYTE, next, tag, comm);
}

static void receive(int tag, MPI_Comm comm) {
    MPI_Recv(bytes, LONG, MPI_BYTE, previous, tag, comm, MPI_STATUS_IGNORE);
    CHECK(holds(bytes, LONG, tag));
}

static void the_middle_is_reclaimed_first(void) {
    void *address;
    int room;
    MPI_Buffer_attach(attached, ROOM);
    for (int tag = 0; tag < 3; tag++) CHECK_EQ(buffer(tag, WORLD), MPI_SUCCESS);
    CHECK_CLASS(buffer(3, WORLD), MPI_ERR_BUFFER);
    MPI_Barrier(WORLD);
    receive(1, WORLD);
    MPI_Barrier(WORLD);
    CHECK_EQ(buffer(3, WORLD), MPI_SUCCESS);
    receive(3, WORLD), receive(0, WORLD), receive(2, WORLD);
    MPI_Buffer_detach(&address, &room);
    CHECK(address == attached && room == ROOM);
}

static void what_does_not_fit_always_fails(void) {
    void *address;
    int room;
    CHECK_CLASS(MPI_Bsend(bytes, 1, MPI_BYTE, next, 0, WORLD), MPI_ERR_BUFFER);
    MPI_Buffer_attach(attached, 1000);
    CHECK_CLASS(MPI_Buffer_attach(attached, 1000), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Bsend(bytes, 1001, MPI_BYTE, next, 0, WORLD), MPI_ERR_BUFFER);
    MPI_Buffer_detach(&address, &room);
}

#if MPI_VERSION >= 5
/* The flush waits for the message before it, and not for the one after. */
static void check_flush(MPI_Request *flush, MPI_Comm comm) {
    CHECK_EQ(buffer(1, comm), MPI_SUCCESS);
    CHECK(!is_complete(*flush));
    MPI_Barrier(comm);
    receive(0, comm);
    MPI_Wait(flush, MPI_STATUS_IGNORE);
    MPI_Barrier(comm);
    receive(1, comm);
}

static void each_owner_of_a_buffer(void) {
    MPI_Request flush;
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    void *address;
    int room;

    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    buffer(0, WORLD);
    MPI_Buffer_iflush(&flush);
    check_flush(&flush, WORLD);
    MPI_Buffer_flush();
    MPI_Buffer_detach(&address, &room);
    CHECK(address == MPI_BUFFER_AUTOMATIC);

    MPI_Comm_attach_buffer(WORLD, attached, ROOM);
    buffer(0, WORLD);
    MPI_Comm_iflush_buffer(WORLD, &flush);
    check_flush(&flush, WORLD);
    MPI_Comm_flush_buffer(WORLD);
    MPI_Comm_detach_buffer(WORLD, &address, &room);
    CHECK(address == attached && room == ROOM);

    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "buffered", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Session_attach_buffer(session, attached, ROOM);
    buffer(0, comm);
    MPI_Session_iflush_buffer(session, &flush);
    check_flush(&flush, comm);
    MPI_Session_flush_buffer(session);
    MPI_Session_detach_buffer(session, &address, &room);
    CHECK(address == attached && room == ROOM);
    MPI_Group_free(&group), MPI_Comm_free(&comm), MPI_Session_finalize(&session);
}
#endif

int main(int argc, char **argv) {
    start(&argc, &argv);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    next = (rank + 1) % size, previous = (rank + size - 1) % size;
    bytes = malloc(LONG), attached = malloc(ROOM);
    the_middle_is_reclaimed_first();
    what_does_not_fit_always_fails();
#if MPI_VERSION >= 5
    each_owner_of_a_buffer();
#endif
    free(bytes), free(attached);
    return finish();
}
