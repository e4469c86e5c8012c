/* Two ranks that make one of the mistakes that the checking mode finds, or that crash. The argument picks one. */
#define _GNU_SOURCE
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank, words[8], sums[8];
static MPI_Request requests[4];

static void send(int tag) { MPI_Send(words, 2, MPI_INT, 1 - rank, tag, WORLD); /* SEND */ }
static void receive(int tag) { MPI_Recv(sums, 2, MPI_INT, 1 - rank, tag, WORLD, MPI_STATUS_IGNORE); /* RECEIVE */ }
static void isend(int *from) { MPI_Isend(from, 2, MPI_INT, 1 - rank, 0, WORLD, &requests[0]); /* ISEND */ }
static void irecv(int *to, int i) { MPI_Irecv(to, 2, MPI_INT, 1 - rank, 0, WORLD, &requests[i]); /* IRECV */ }
static void await(int count) { MPI_Waitall(count, requests, MPI_STATUSES_IGNORE); /* WAITALL */ }

/* Interleaved receives, two sends from one buffer, a timely ready send, a cancelled send, a buffer in place. */
static void correct(void) {
    MPI_Datatype alternate;
    MPI_Type_vector(2, 1, 2, MPI_INT, &alternate);
    MPI_Type_commit(&alternate);
    for (int i = 0; i < 2; i++) MPI_Irecv(sums + i, 1, alternate, 1 - rank, 0, WORLD, &requests[i + 2]);
    MPI_Type_free(&alternate);
    MPI_Barrier(WORLD);
    isend(words);
    MPI_Irsend(words, 2, MPI_INT, 1 - rank, 0, WORLD, &requests[1]);
    await(4);
    isend(words);
    MPI_Cancel(&requests[0]);
    await(1);
    MPI_Gather(rank ? words : MPI_IN_PLACE, rank ? 2 : 5, MPI_INT, sums, rank ? 7 : 2, MPI_INT, 0, WORLD);
    MPI_Iallreduce(words, sums, 8, MPI_INT, MPI_SUM, WORLD, &requests[0]);
    await(1);
}

static void written(void) {
    if (rank == 0) isend(words), words[1]++, await(1);
    else receive(0);
}

static void overlap(void) {
    if (rank == 0) irecv(sums, 0), irecv(sums + 1, 1), await(2);
    else send(0), send(0);
}

static void types(void) {
    if (rank == 0) send(0);
    else MPI_Recv(sums, 2, MPI_FLOAT, 0, 0, WORLD, MPI_STATUS_IGNORE); /* FLOATS */
}

static void early(void) {
    if (rank == 0) MPI_Rsend(words, 2, MPI_INT, 1, 0, WORLD); /* RSEND */
    else MPI_Probe(0, 0, WORLD, MPI_STATUS_IGNORE), receive(0);
}

static void lucky(void) { send(0), receive(0); }

static void forgotten(void) {
    MPI_Comm leak;
    MPI_Comm_dup(WORLD, &leak);
    if (rank == 0) isend(words);
}

static void leaky(void) {
    MPI_Comm leak;
    MPI_Comm_dup(WORLD, &leak);
}

static void call(void) { rank ? MPI_Barrier(WORLD) : MPI_Bcast(words, 1, MPI_INT, 0, WORLD); }
static void root(void) { MPI_Bcast(words, 1, MPI_INT, rank, WORLD); }
static void operation(void) { MPI_Allreduce(words, sums, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD); }
static void size(void) { MPI_Gather(words, 2 - rank, MPI_INT, sums, 2, MPI_INT, 0, WORLD); }

static int *forbidden(void) { return mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

static void bad_send(void) {
    if (rank == 0) isend(forbidden());
}

static void bad_receive(void) {
    if (rank == 0) send(0);
    else MPI_Recv(forbidden(), 2, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE); /* FORBIDDEN */
}

static void own_fault(void) { *forbidden() = 1; }
static void handler(int signal) { _exit(signal + 30); }

int main(int argc, char **argv) {
    if (argc > 2) signal(SIGSEGV, handler);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
#define CASE(name) if (strcmp(argv[1], #name) == 0) name();
    CASE(correct) CASE(written) CASE(overlap) CASE(types) CASE(early) CASE(lucky) CASE(forgotten) CASE(leaky)
    CASE(call) CASE(root) CASE(operation) CASE(size) CASE(bad_send) CASE(bad_receive) CASE(own_fault)
    MPI_Finalize(); /* FINALIZE */
    return 0;
}
