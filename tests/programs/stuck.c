/* Programs that deadlock, that only seem to, or that work by luck. The argument picks one. */
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define LONG (1 << 16)

static int rank, size, word;

static void send_to(int to, int tag) { MPI_Send(&word, 1, MPI_INT, to, tag, WORLD); }
static void receive(int from, int tag) { MPI_Recv(&word, 1, MPI_INT, from, tag, WORLD, MPI_STATUS_IGNORE); /* RECEIVE */ }

static void await_go(void) {
    while (access("go", F_OK) != 0) usleep(20000);
}

/* Long enough for several inquiries. If they have not run by then, the test shows less, and still passes. */
static void dawdle(void) { usleep(1500000); }

static void ring(void) { receive((rank + 1) % size, 7); }

static void wrong_tag(void) {
    if (rank == 0) send_to(1, 5);
    else receive(0, 6);
}

static void barriers(void) {
    MPI_Request request;
    for (int i = 0; i < (getenv("WARM") ? 20 : 0); i++) {
        MPI_Barrier(WORLD);
        MPI_Ibarrier(WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    if (rank == 0) {
        MPI_Ibarrier(WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* WAIT */
    } else {
        MPI_Barrier(WORLD); /* BARRIER */
    }
}

static void wildcards(void) { MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE); /* PROBE */ }

/* Rank 0 needs a message from rank 1, which waits for it, whatever the busy rank 2 sends. */
static void cycle(void) {
    int words[2];
    MPI_Request requests[2];
    if (rank == 0) {
        for (int i = 0; i < 2; i++) MPI_Irecv(&words[i], 1, MPI_INT, i + 1, 0, WORLD, &requests[i]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* WAITALL */
    }
    if (rank == 1) receive(0, 0);
    if (rank == 2) await_go();
}

static void synchronous(void) { MPI_Ssend(&word, 1, MPI_INT, 1 - rank, 0, WORLD); /* SSEND */ }

static MPI_Win window(void) {
    int *base;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, WORLD, &base, &win); /* ALLOCATE */
    return win;
}

static void lock(MPI_Win win, int target) { MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win); /* LOCK */ }

static void locks(void) {
    MPI_Win win = window();
    lock(win, rank), MPI_Barrier(WORLD), lock(win, 1 - rank);
}

static void epochs(void) {
    MPI_Win win = window();
    MPI_Group all, other;
    MPI_Win_get_group(win, &all), MPI_Group_excl(all, 1, &rank, &other);
    if (rank == 0) MPI_Win_post(other, 0, win), MPI_Win_wait(win); /* EXPOSE */
    else MPI_Win_start(other, 0, win), window();
}

static void unready(void) {
    int words[2] = {0};
    MPI_Request request;
    if (rank == 0) MPI_Psend_init(words, 2, 1, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &request);
    else MPI_Precv_init(words, 2, 1, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0) MPI_Pready(0, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* PARTITIONS */
}

static void detach(void) {
    static int out[LONG], room[2 * LONG];
    void *address;
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(out, LONG, MPI_INT, 1 - rank, 0, WORLD);
    MPI_Buffer_detach(&address, &word); /* DETACH */
}

static void files(void) {
    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    if (rank == 0) MPI_File_write_all(file, &word, 1, MPI_INT, MPI_STATUS_IGNORE); /* WRITE */
}

static void abandoned(void) {
    MPI_Request request;
    if (rank == 0) MPI_Ibarrier(WORLD, &request);
}

static int query(void *state, MPI_Status *status) { return state || !status; }
static int discard(void *state) { return state != NULL; }
static int cancel(void *state, int is_complete) { return state && is_complete; }

/* Rank 0 waits for a generalized request, and rank 1 for a process of another job, which waits for rank 1. */
static void unprovable(void) {
    MPI_Request request;
    MPI_Comm other;
    char program[4096] = "";
    MPI_Comm_get_parent(&other);
    if (other == MPI_COMM_NULL && rank == 0) {
        MPI_Grequest_start(query, discard, cancel, NULL, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* GENERALIZED */
    }
    if (other == MPI_COMM_NULL && readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        MPI_Comm_spawn(program, (char *[]){"unprovable", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other, MPI_ERRCODES_IGNORE);
        MPI_Comm_set_name(other, "children");
    }
    puts("started");
    MPI_Recv(&word, 1, MPI_INT, 0, 4, other, MPI_STATUS_IGNORE); /* AFAR */
}

/* The holder of the lock computes, while the other rank waits for it. */
static void slow_holder(void) {
    MPI_Win win = window();
    if (rank == 0) lock(win, 1);
    MPI_Barrier(WORLD);
    rank == 0 ? dawdle() : lock(win, 1);
    MPI_Win_unlock(1, win), MPI_Win_free(&win);
}

static void slow(void) {
    puts("started");
    if (rank == 0) await_go(), send_to(1, 3), send_to(2, 3);
    else receive(0, 3);
}

/* Pairs of ranks that wait for each other, and that the last rank releases in a different way each. */
static void no_deadlock(void) {
    int last = size - 1, words[2], index, flag = 0;
    MPI_Request requests[2];
    MPI_Comm chain;
    MPI_Comm_split(WORLD, rank >= 6 ? 0 : MPI_UNDEFINED, -rank, &chain);
    if (rank == last) {
        dawdle();
        for (int to = 0; to < 6; to += 2) send_to(to, 0);
    } else if (rank == 0) {
        receive(MPI_ANY_SOURCE, 0);
    } else if (rank == 2 || rank == 4) {
        MPI_Irecv(&words[0], 1, MPI_INT, rank + 1, 0, WORLD, &requests[0]);
        MPI_Irecv(&words[1], 1, MPI_INT, last, 0, WORLD, &requests[1]);
        if (rank == 2) MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        while (rank == 4 && !flag) MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE), usleep(5000);
        MPI_Cancel(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    if (rank < 6) {
        if (rank % 2 == 0) send_to(rank + 1, 1);
        else receive(rank - 1, 1);
        return;
    }
    /* Rank 7 waits for rank 6, and meanwhile has its part to play in the barrier that rank 6 waits for. */
    MPI_Ibarrier(chain, &requests[0]);
    if (rank == 7) receive(6, 2);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 6) send_to(7, 2);
    MPI_Comm_free(&chain);
}

static void *release(void *unused) {
    await_go();
    send_to(1 - rank, 7);
    return unused;
}

static void threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, release, NULL);
    ring();
    pthread_join(thread, NULL);
}

static void *send_long(void *unused) {
    static int out[LONG];
    MPI_Send(out, LONG, MPI_INT, 1 - rank, 0, WORLD);
    return unused;
}

static void late_main(void) {
    static int in[LONG];
    pthread_t thread;
    pthread_create(&thread, NULL, send_long, NULL);
    dawdle(), dawdle();
    MPI_Recv(in, LONG, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    pthread_join(thread, NULL);
}

static void lucky(void) {
    static int out[LONG], in[LONG];
    for (int turn = 0; turn < 300; turn++) {
        int from = (rank + size - 1) % size;
        out[0] = out[LONG - 1] = turn * size + rank;
        MPI_Send(out, LONG, MPI_INT, (rank + 1) % size, 0, WORLD); /* SEND */
        out[0] = out[LONG - 1] = -1;
        MPI_Recv(in, LONG, MPI_INT, from, 0, WORLD, MPI_STATUS_IGNORE);
        if (in[0] != turn * size + from || in[LONG - 1] != in[0]) MPI_Abort(WORLD, 9);
    }
}

static void *doze(void *unused) {
    pause();
    return unused;
}

static void lucky_beside_a_pool(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, doze, NULL);
    lucky();
}

static void *await_work(void *unused) {
    sem_t work;
    sem_init(&work, 0, 0), sem_wait(&work);
    return unused;
}

static void beside(void *(*body)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
}

/* Nothing is known of these threads, but none can cancel a blocking call. */
static void finalize_beside_sleepers(void) {
    beside(doze);
    if (rank > 0) receive(rank - 1, 0);
}

/* Another thread could satisfy a wildcard, but these wait for one another. */
static void finalize_beside_pools(void) {
    beside(await_work);
    if (rank > 0) receive(MPI_ANY_SOURCE, 0);
}

static void barrier(void) { MPI_Barrier(WORLD); }

static void exit_beside_pools(void) {
    if (rank == 0) atexit(barrier), beside(doze), exit(1);
    finalize_beside_pools();
}

static void *send_late(void *unused) {
    pthread_setname_np(pthread_self(), "ferry-progress");
    usleep(700000), send_to(rank, 0);
    return unused;
}

static void named_like_ours(void) { beside(send_late), receive(rank, 0); }

static void crowd_of_requests(void) {
    enum { WINDOWS = 2000, EACH = 50 };
    static MPI_Request requests[WINDOWS * EACH];
    for (int i = 0; i < WINDOWS; i++) {
        MPI_Win win;
        MPI_Comm comm;
        MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win), MPI_Comm_dup(WORLD, &comm);
        for (int j = 0; j < EACH; j++) MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, j, comm, &requests[i * EACH + j]);
    }
    MPI_Waitall(WINDOWS * EACH, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
#define CASE(name) if (strcmp(argv[1], #name) == 0) name();
    CASE(ring) CASE(wrong_tag) CASE(barriers) CASE(wildcards) CASE(cycle) CASE(synchronous)
    CASE(slow) CASE(no_deadlock) CASE(threads) CASE(lucky) CASE(late_main) CASE(lucky_beside_a_pool)
    CASE(locks) CASE(epochs) CASE(unready) CASE(detach) CASE(files) CASE(abandoned) CASE(slow_holder)
    CASE(unprovable) CASE(finalize_beside_sleepers) CASE(finalize_beside_pools) CASE(exit_beside_pools)
    CASE(named_like_ours) CASE(crowd_of_requests)
    MPI_Finalize(); /* FINALIZE */
    return 0;
}
