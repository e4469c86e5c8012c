/* The calls that complete requests, on null, inactive, finished, unfinished and generalized ones. */
#include "pattern.h"

enum { NOTHING, INACTIVE, EARLY, LATE, SLOTS };

static int values[SLOTS];
static MPI_Request requests[SLOTS];
static MPI_Status statuses[SLOTS];

static void arrive(int slot) {
    MPI_Ssend(&slot, 1, MPI_INT, 0, slot, MPI_COMM_SELF);
}

/* EARLY has completed, and LATE will after `arrive`. */
static void post(void) {
    for (int slot = EARLY; slot <= LATE; slot++) {
        values[slot] = -1;
        MPI_Irecv(&values[slot], 1, MPI_INT, 0, slot, MPI_COMM_SELF, &requests[slot]);
    }
    arrive(EARLY);
}

static int is_empty(MPI_Status *status) {
    return status->MPI_SOURCE == MPI_ANY_SOURCE && status->MPI_TAG == MPI_ANY_TAG && !byte_count(status);
}

static void one(void) {
    int flag;
    post();
    MPI_Test(&requests[LATE], &flag, statuses);
    CHECK(!flag);
    MPI_Request_get_status(requests[EARLY], &flag, statuses);
    CHECK(flag && statuses->MPI_TAG == EARLY);
    arrive(LATE);
    for (int slot = 0; slot < SLOTS; slot++) {
        statuses->MPI_ERROR = 77;
        MPI_Test(&requests[slot], &flag, statuses);
        CHECK(flag && (slot < EARLY ? is_empty(statuses) : statuses->MPI_TAG == slot && values[slot] == slot));
        CHECK((requests[slot] == MPI_REQUEST_NULL) == (slot != INACTIVE));
        CHECK_EQ(statuses->MPI_ERROR, slot < EARLY ? MPI_SUCCESS : 77);
    }
}

static void any(void) {
    int index, flag;
    post();
    MPI_Waitany(SLOTS, requests, &index, statuses);
    CHECK(index == EARLY && statuses->MPI_TAG == EARLY);
    MPI_Testany(SLOTS, requests, &index, &flag, statuses);
    CHECK(!flag && index == MPI_UNDEFINED);
    arrive(LATE);
    MPI_Testany(SLOTS, requests, &index, &flag, statuses);
    CHECK(flag && index == LATE);
    MPI_Testany(SLOTS, requests, &index, &flag, statuses);
    CHECK(flag && index == MPI_UNDEFINED && is_empty(statuses));
    MPI_Waitany(SLOTS, requests, &index, statuses);
    CHECK_EQ(index, MPI_UNDEFINED);
}

static void some(void) {
    int indices[SLOTS], count;
    post();
    MPI_Waitsome(SLOTS, requests, &count, indices, statuses);
    CHECK(count == 1 && indices[0] == EARLY && statuses[0].MPI_TAG == EARLY);
    MPI_Testsome(SLOTS, requests, &count, indices, statuses);
    CHECK_EQ(count, 0);
    arrive(LATE);
    MPI_Testsome(SLOTS, requests, &count, indices, MPI_STATUSES_IGNORE);
    CHECK(count == 1 && indices[0] == LATE);
    MPI_Waitsome(SLOTS, requests, &count, indices, statuses);
    CHECK_EQ(count, MPI_UNDEFINED);
}

static void all(void) {
    int flag;
    post();
    MPI_Testall(SLOTS, requests, &flag, statuses);
    CHECK(!flag && requests[EARLY] != MPI_REQUEST_NULL);
#if MPI_VERSION >= 5
    int index, count, indices[SLOTS];
    MPI_Request_get_status_all(SLOTS, requests, &flag, statuses);
    CHECK(!flag);
    MPI_Request_get_status_any(SLOTS, requests, &index, &flag, statuses);
    CHECK(flag && index == EARLY && statuses->MPI_TAG == EARLY);
    MPI_Request_get_status_some(SLOTS, requests, &count, indices, statuses);
    CHECK(count == 1 && indices[0] == EARLY);
#endif
    arrive(LATE);
    MPI_Testall(SLOTS, requests, &flag, statuses);
    CHECK(flag && is_empty(&statuses[NOTHING]) && is_empty(&statuses[INACTIVE]));
    CHECK(statuses[EARLY].MPI_TAG == EARLY && statuses[LATE].MPI_TAG == LATE && requests[LATE] == MPI_REQUEST_NULL);
}

static void persistent_requests_read_at_start(void) {
    MPI_Request pair[2];
    int from = -1, into;
    MPI_Recv_init(&into, 1, MPI_INT, (rank + size - 1) % size, 0, WORLD, &pair[0]);
    MPI_Send_init(&from, 1, MPI_INT, (rank + 1) % size, 0, WORLD, &pair[1]);
    for (from = 0; from < 3; from++) {
        MPI_Startall(2, pair);
        MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
        CHECK_EQ(into, from);
    }
    MPI_Request_free(&pair[0]), MPI_Request_free(&pair[1]);
}

static void a_freed_send_is_delivered(void) {
    unsigned char *from = filled(LONG, rank), *into = malloc(LONG);
    MPI_Request request;
    MPI_Isend(from, LONG, MPI_BYTE, (rank + 1) % size, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(into, LONG, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(holds(into, LONG, (rank + size - 1) % size));
    MPI_Barrier(WORLD);
    free(from), free(into);
}

struct calls {
    int queries, frees, cancels;
};

static int query(void *state, MPI_Status *status) {
    ((struct calls *)state)->queries++;
    status->MPI_SOURCE = 3, status->MPI_TAG = 4;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_BYTE, 5);
}

static int release(void *state) {
    ((struct calls *)state)->frees++;
    return MPI_SUCCESS;
}

static int cancel(void *state, int complete) {
    ((struct calls *)state)->cancels += 1 + complete;
    return MPI_SUCCESS;
}

static void generalized(void) {
    struct calls calls = {0, 0, 0};
    MPI_Request request, copy;
    MPI_Grequest_start(query, release, cancel, &calls, &request);
    MPI_Cancel(&request);
    CHECK(!is_complete(request) && calls.cancels == 1);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, statuses);
    CHECK(statuses->MPI_SOURCE == 3 && statuses->MPI_TAG == 4 && byte_count(statuses) == 5);
    CHECK(calls.queries == 1 && calls.frees == 1 && request == MPI_REQUEST_NULL);

    MPI_Grequest_start(query, release, cancel, &calls, &request);
    copy = request;
    MPI_Request_free(&request);
    CHECK_EQ(calls.frees, 1);
    MPI_Grequest_complete(copy);
    CHECK(calls.queries == 1 && calls.frees == 2);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    requests[NOTHING] = MPI_REQUEST_NULL;
    MPI_Recv_init(values, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[INACTIVE]);
    one(), any(), some(), all();
    MPI_Request_free(&requests[INACTIVE]);
    persistent_requests_read_at_start();
    a_freed_send_is_delivered();
    generalized();
    return finish();
}
