/* A rank that waits a second uses under 5% of a core. That is processor time, which a busy machine does not add to. */
#define _DEFAULT_SOURCE
#include <time.h>
#include <unistd.h>

#include "pattern.h"

int main(int argc, char **argv) {
    start(&argc, &argv);
    /* Over a network, this makes the connections. */
    MPI_Barrier(WORLD);
    clock_t before = clock();
    if (rank == 0) sleep(1);
    MPI_Barrier(WORLD);
    CHECK(clock() - before < CLOCKS_PER_SEC / 20);
    return finish();
}
