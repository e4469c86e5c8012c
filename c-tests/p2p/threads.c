/* Threads that send, probe, receive and wait for each other at once under MPI_THREAD_MULTIPLE. */
#include <pthread.h>

#include "pattern.h"

enum { THREADS = 4, ROUNDS = 300, LONGEST = 70000 };

static void *converse(void *argument) {
    int tag = *(int *)argument, previous = (rank + size - 1) % size;
    unsigned char *from = filled(LONGEST, rank + tag), *into = malloc(LONGEST);
    for (int round = 0; round < ROUNDS; round++) {
        int len = round % 16 ? round : LONGEST;
        MPI_Request request;
        MPI_Message message;
        MPI_Issend(from, len, MPI_BYTE, (rank + 1) % size, tag, WORLD, &request);
        if (round % 2) {
            MPI_Mprobe(previous, tag, WORLD, &message, MPI_STATUS_IGNORE);
            MPI_Mrecv(into, len, MPI_BYTE, &message, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(into, len, MPI_BYTE, previous, tag, WORLD, MPI_STATUS_IGNORE);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(holds(into, len, previous + tag));
    }
    if (tag == 0) MPI_Ssend(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF);
    free(from), free(into);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t threads[THREADS];
    int tags[THREADS], provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK_EQ(provided, MPI_THREAD_MULTIPLE);
    for (int i = 0; i < THREADS; i++) tags[i] = i, pthread_create(&threads[i], NULL, converse, &tags[i]);
    MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    return finish();
}
