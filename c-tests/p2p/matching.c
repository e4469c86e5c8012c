/* Order, wildcards, probes, cancelling, and queues that are deep or full. */
#include "pattern.h"

static int next, previous;

/* Long and short messages mixed, and enough of them that the pair changes its path meanwhile. */
static void order_is_kept(void) {
    enum { MESSAGES = 1500, LONGEST = 40000 };
    unsigned char *from = filled(LONGEST + MESSAGES, 0), *into = malloc(LONGEST);
    MPI_Request *requests = malloc(MESSAGES * sizeof *requests);
    for (int i = 0; i < MESSAGES; i++)
        MPI_Isend(from + i, i % 50 ? 1 + i % 200 : LONGEST, MPI_BYTE, next, i, WORLD, &requests[i]);
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Status status;
        MPI_Recv(into, LONGEST, MPI_BYTE, i % 3 ? previous : MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        CHECK(status.MPI_TAG == i && into[0] == from[i] && into[byte_count(&status) - 1] == from[i + byte_count(&status) - 1]);
    }
    MPI_Waitall(MESSAGES, requests, MPI_STATUSES_IGNORE);
    free(from), free(into), free(requests);
}

/* A blocking receive or a matched probe that is waiting does not take what an earlier receive accepts. */
static void an_earlier_receive_comes_first(void) {
    for (int round = 0; round < 100 && size > 1; round++) {
        int first = -1, second = -1;
        MPI_Request request;
        MPI_Message message;
        if (rank == 0) {
            MPI_Irecv(&first, 1, MPI_INT, MPI_ANY_SOURCE, round % 2 ? MPI_ANY_TAG : 7, WORLD, &request);
            MPI_Send(NULL, 0, MPI_BYTE, 1, 0, WORLD);
            if (round % 3) {
                MPI_Recv(&second, 1, MPI_INT, 1, 7, WORLD, MPI_STATUS_IGNORE);
            } else {
                MPI_Mprobe(1, 7, WORLD, &message, MPI_STATUS_IGNORE);
                MPI_Mrecv(&second, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
            }
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            CHECK(first == 1 && second == 2);
        } else if (rank == 1) {
            MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
            for (int value = 1; value <= 2; value++) (round % 5 ? MPI_Send : MPI_Ssend)(&value, 1, MPI_INT, 0, 7, WORLD);
        }
    }
    MPI_Barrier(WORLD);
}

/* With `receives_first` the posted queue is deep, and otherwise the unexpected one. */
static void the_last_is_wanted_first(int receives_first) {
    enum { DEPTH = 30000 };
    int *from = malloc(DEPTH * sizeof(int)), *into = calloc(DEPTH, sizeof(int)), wrong = 0;
    MPI_Request *requests = malloc(2 * DEPTH * sizeof *requests);
    for (int phase = 0; phase < 2; phase++) {
        MPI_Barrier(WORLD);
        for (int i = 0; i < DEPTH; i++) {
            int tag = DEPTH - 1 - i;
            from[i] = i;
            if (phase == receives_first) MPI_Isend(&from[i], 1, MPI_INT, next, i, WORLD, &requests[i]);
            else MPI_Irecv(&into[tag], 1, MPI_INT, i % 2 ? previous : MPI_ANY_SOURCE, tag, WORLD, &requests[DEPTH + i]);
        }
    }
    MPI_Waitall(2 * DEPTH, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < DEPTH; i++) wrong += into[i] != i;
    CHECK_EQ(wrong, 0);
    free(from), free(into), free(requests);
}

static void probes(int len) {
    unsigned char *from = filled(len + 1, rank), *into = malloc(len + 1);
    MPI_Request requests[3];
    MPI_Message first, second;
    MPI_Status status;
    int flag;
    MPI_Iprobe(MPI_ANY_SOURCE, 7, WORLD, &flag, &status);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Isend(from, len, MPI_BYTE, next, 7, WORLD, &requests[0]);
    MPI_Issend(from, len + 1, MPI_BYTE, next, 7, WORLD, &requests[1]);
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == 7 && byte_count(&status) == len);
    MPI_Mprobe(previous, 7, WORLD, &first, &status);
    CHECK_EQ(byte_count(&status), len);
    while (!flag) MPI_Improbe(previous, 7, WORLD, &flag, &second, &status);
    CHECK_EQ(byte_count(&status), len + 1);
    MPI_Iprobe(previous, 7, WORLD, &flag, &status);
    CHECK(!flag);
    MPI_Mrecv(into, len + 1, MPI_BYTE, &second, &status);
    CHECK(holds(into, len + 1, previous) && second == MPI_MESSAGE_NULL);
    MPI_Imrecv(into, len + 1, MPI_BYTE, &first, &requests[2]);
    MPI_Wait(&requests[2], &status);
    CHECK_EQ(byte_count(&status), len);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(WORLD);
    free(from), free(into);
}

static int cancels(MPI_Request *request) {
    MPI_Status status;
    int cancelled;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

static void cancelling(void) {
    unsigned char *bytes = filled(LONG, 0);
    MPI_Request request;
    int flag;
    MPI_Irecv(bytes, 1, MPI_BYTE, MPI_ANY_SOURCE, 1, WORLD, &request);
    CHECK(cancels(&request));
    MPI_Isend(bytes, LONG, MPI_BYTE, next, 2, WORLD, &request);
    CHECK(cancels(&request));
    MPI_Ssend_init(bytes, 1, MPI_BYTE, next, 3, WORLD, &request);
    MPI_Start(&request);
    CHECK(cancels(&request));
    MPI_Barrier(WORLD);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Start(&request);
    MPI_Recv(bytes + 1, 1, MPI_BYTE, previous, 3, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    CHECK(!cancels(&request));
    MPI_Request_free(&request);
    free(bytes);
}

/* The others' messages share a queue with those that rank 0 sends itself. */
static void a_send_to_self_is_cancelled_at_once(void) {
    enum { ROUNDS = 300, BYTES = 30000 };
    unsigned char *bytes = filled(BYTES, 0);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request request;
        int is_done;
        MPI_Issend(bytes, 1, MPI_BYTE, rank, 4, WORLD, &request);
        MPI_Cancel(&request);
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        CHECK(is_done && cancels(&request));
        if (rank != 0) MPI_Send(bytes, BYTES, MPI_BYTE, 0, 5, WORLD);
        else for (int from = 1; from < size; from++) MPI_Recv(bytes, BYTES, MPI_BYTE, from, 5, WORLD, MPI_STATUS_IGNORE);
    }
    free(bytes);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    next = (rank + 1) % size, previous = (rank + size - 1) % size;
    an_earlier_receive_comes_first();
    order_is_kept();
    the_last_is_wanted_first(0);
    the_last_is_wanted_first(1);
    MPI_Barrier(WORLD);
    probes(3);
    probes(LONG);
    cancelling();
    a_send_to_self_is_cancelled_at_once();
    return finish();
}
