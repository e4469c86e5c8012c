/* Every send mode and form, at the sizes where the protocol changes, and what each mode promises. */
#define _DEFAULT_SOURCE
#include <string.h>
#include <sys/mman.h>

#include "pattern.h"

typedef int Blocking(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int Requesting(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static const int sizes[] = {0, 1, 32, 33, 4095, 4096, 16385, 65536, 65537, 100001, LONG + 3};
static int next, previous;

/* Form 0 to 3 is blocking, 4 to 7 nonblocking and 8 to 11 persistent. */
static void send_as(int form, const void *from, int len) {
    Blocking *blocking[] = {MPI_Send, MPI_Ssend, MPI_Rsend, MPI_Bsend};
    Requesting *requesting[] = {MPI_Isend,     MPI_Issend,     MPI_Irsend,     MPI_Ibsend,
                                MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init, MPI_Bsend_init};
    MPI_Request request;
    if (form < 4) {
        blocking[form](from, len, MPI_BYTE, next, form, WORLD);
        return;
    }
    requesting[form - 4](from, len, MPI_BYTE, next, form, WORLD, &request);
    if (form >= 8) MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (form >= 8) MPI_Request_free(&request);
    CHECK(request == MPI_REQUEST_NULL);
}

static void every_form_from_read_only_memory(void) {
    int room = 2 * (LONG + 3 + MPI_BSEND_OVERHEAD);
    unsigned char *attached = malloc(room), *into = malloc(LONG + 4);
    unsigned char *from = mmap(0, 2 * LONG, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fill(from, LONG + 3, rank);
    mprotect(from, 2 * LONG, PROT_READ);
    MPI_Buffer_attach(attached, room);
    for (int form = 0; form < 12; form++)
        for (int i = 0; i < LENGTH(sizes); i++) {
            MPI_Request request;
            MPI_Status status;
            memset(into, 0xee, sizes[i] + 1);
            MPI_Irecv(into, sizes[i] + 1, MPI_BYTE, i % 2 ? previous : MPI_ANY_SOURCE, form, WORLD, &request);
            MPI_Barrier(WORLD);
            send_as(form, from, sizes[i]);
            MPI_Wait(&request, &status);
            CHECK(status.MPI_SOURCE == previous && status.MPI_TAG == form);
            CHECK_EQ(byte_count(&status), sizes[i]);
            CHECK(holds(into, sizes[i], previous) && into[sizes[i]] == 0xee);
        }
    MPI_Buffer_detach(&attached, &room);
    munmap(from, 2 * LONG);
    free(attached), free(into);
}

static void synchronous_sends_wait_for_the_match(void) {
    for (int i = 0; i < LENGTH(sizes); i++) {
        unsigned char *from = filled(sizes[i], rank), *into = filled(sizes[i], 99);
        MPI_Request request;
        MPI_Issend(from, sizes[i], MPI_BYTE, next, 0, WORLD, &request);
        MPI_Probe(previous, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
        CHECK(!is_complete(request));
        MPI_Barrier(WORLD);
        MPI_Recv(into, sizes[i], MPI_BYTE, previous, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(holds(into, sizes[i], previous));
        free(from), free(into);
    }
}

static void exchanges(void) {
    for (int i = 0; i < LENGTH(sizes); i++) {
        int len = sizes[i];
        unsigned char *from = filled(len, rank), *into = filled(len, 99);
        MPI_Status status;
        MPI_Sendrecv(from, len, MPI_BYTE, next, 1, into, len, MPI_BYTE, previous, 1, WORLD, &status);
        CHECK(holds(into, len, previous) && status.MPI_SOURCE == previous && byte_count(&status) == len);
        MPI_Sendrecv_replace(into, len, MPI_BYTE, previous, 2, next, MPI_ANY_TAG, WORLD, &status);
        CHECK(holds(into, len, rank) && status.MPI_TAG == 2);
#if MPI_VERSION >= 4
        MPI_Request request;
        MPI_Isendrecv(from, len, MPI_BYTE, next, 3, into, len, MPI_BYTE, previous, 3, WORLD, &request);
        MPI_Wait(&request, &status);
        CHECK(holds(into, len, previous) && status.MPI_SOURCE == previous && byte_count(&status) == len);
        MPI_Isendrecv_replace(into, len, MPI_BYTE, previous, 4, next, 4, WORLD, &request);
        MPI_Wait(&request, &status);
        CHECK(holds(into, len, rank) && status.MPI_TAG == 4);
#endif
        free(from), free(into);
    }
}

/* Bit 0 of `kinds` puts the send buffer in memory from MPI_Alloc_mem, and bit 1 the receive buffer. */
static void allocated_memory(void) {
    for (int kinds = 1; kinds < 4; kinds++) {
        unsigned char *buffers[2];
        for (int side = 0; side < 2; side++)
            if (kinds >> side & 1) MPI_Alloc_mem(LONG + 64, MPI_INFO_NULL, &buffers[side]);
            else buffers[side] = malloc(LONG + 64);
        fill(buffers[0] + 5, LONG + 1, rank + kinds);
        MPI_Sendrecv(buffers[0] + 5, LONG + 1, MPI_BYTE, next, 0, buffers[1] + 9, LONG + 1, MPI_BYTE, previous, 0, WORLD,
                     MPI_STATUS_IGNORE);
        CHECK(holds(buffers[1] + 9, LONG + 1, previous + kinds));
        for (int side = 0; side < 2; side++)
            if (kinds >> side & 1) MPI_Free_mem(buffers[side]);
            else free(buffers[side]);
    }
}

static void different_layouts_and_a_freed_type(void) {
    enum { COUNT = 50000 };
    int *from = calloc(3 * COUNT, sizeof(int)), *into = calloc(2 * COUNT, sizeof(int)), wrong = 0;
    MPI_Datatype third, half;
    MPI_Request requests[2];
    for (int i = 0; i < COUNT; i++) from[3 * i] = i + rank;
    MPI_Type_vector(COUNT, 1, 3, MPI_INT, &third), MPI_Type_commit(&third);
    MPI_Type_vector(COUNT / 5, 5, 10, MPI_INT, &half), MPI_Type_commit(&half);
    MPI_Isend(from, 1, third, next, 0, WORLD, &requests[0]);
    MPI_Irecv(into, 1, half, previous, 0, WORLD, &requests[1]);
    MPI_Type_free(&third), MPI_Type_free(&half);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2 * COUNT; i++) wrong += into[i] != (i % 10 < 5 ? i / 10 * 5 + i % 10 + previous : 0);
    CHECK_EQ(wrong, 0);
    free(from), free(into);
}

static void the_null_process(void) {
    MPI_Status statuses[4];
    MPI_Request request;
    MPI_Message message;
    int flag = 0;
    memset(statuses, 1, sizeof statuses);
    MPI_Ssend(&flag, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Bsend(&flag, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(&flag, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD, &statuses[0]);
    MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 5, WORLD, &request);
    MPI_Wait(&request, &statuses[1]);
    MPI_Iprobe(MPI_PROC_NULL, 5, WORLD, &flag, &statuses[2]);
    MPI_Mprobe(MPI_PROC_NULL, 5, WORLD, &message, MPI_STATUS_IGNORE);
    CHECK(flag && message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&flag, 1, MPI_INT, &message, &statuses[3]);
    CHECK(message == MPI_MESSAGE_NULL);
    for (int i = 0; i < 4; i++)
        CHECK(statuses[i].MPI_SOURCE == MPI_PROC_NULL && statuses[i].MPI_TAG == MPI_ANY_TAG && !byte_count(&statuses[i]));
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    next = (rank + 1) % size, previous = (rank + size - 1) % size;
    every_form_from_read_only_memory();
    synchronous_sends_wait_for_the_match();
    exchanges();
    allocated_memory();
    different_layouts_and_a_freed_type();
    the_null_process();
    return finish();
}
