/* Bad arguments and truncation give the right class, and write nothing that they should not. With an argument, the
 * truncation is left fatal, so that its message can be checked. */
#include "pattern.h"

static void truncation(int len) {
    unsigned char *from = filled(2 * len, 1), *into = filled(2 * len, 2);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int class;
    MPI_Isend(from, 2 * len, MPI_BYTE, (rank + 1) % size, 7, WORLD, &requests[0]);
    CHECK_CLASS(MPI_Recv(into, len, MPI_BYTE, MPI_ANY_SOURCE, 7, WORLD, statuses), MPI_ERR_TRUNCATE);
    CHECK(statuses->MPI_TAG == 7 && holds(into, len, 1) && into[len] == pattern_at(len, 2));
    CHECK_EQ(MPI_Wait(&requests[0], MPI_STATUS_IGNORE), MPI_SUCCESS);

    MPI_Irecv(into, 0, MPI_BYTE, MPI_ANY_SOURCE, 8, WORLD, &requests[0]);
    MPI_Isend(from, len, MPI_BYTE, (rank + 1) % size, 8, WORLD, &requests[1]);
    CHECK_CLASS(MPI_Waitall(2, requests, statuses), MPI_ERR_IN_STATUS);
    MPI_Error_class(statuses[0].MPI_ERROR, &class);
    CHECK(class == MPI_ERR_TRUNCATE && statuses[1].MPI_ERROR == MPI_SUCCESS);
    free(from), free(into);
}

static void arguments(void) {
    MPI_Request request, stale;
    MPI_Message message = MPI_MESSAGE_NULL;
    int value = 0;
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, size, 0, WORLD), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Recv(&value, 1, MPI_INT, size, 0, WORLD, MPI_STATUS_IGNORE), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Probe(size, 0, WORLD, MPI_STATUS_IGNORE), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD), MPI_ERR_TAG);
    CHECK_CLASS(MPI_Send(&value, -1, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Mrecv(&value, 1, MPI_INT, &message, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);

    MPI_Recv_init(&value, 1, MPI_INT, rank, 0, WORLD, &request);
    MPI_Start(&request);
    CHECK_CLASS(MPI_Start(&request), MPI_ERR_REQUEST);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    stale = request;
    MPI_Request_free(&request);
    CHECK_CLASS(MPI_Wait(&stale, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Waitall(1, &stale, MPI_STATUSES_IGNORE), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Request_free(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Cancel(&request), MPI_ERR_REQUEST);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    if (argc == 1) MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    truncation(1024);
    truncation(LONG);
    arguments();
    return finish();
}
