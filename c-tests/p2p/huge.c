/* One message of more than 2^31 bytes. The sender's pages are nearly all untouched, so it takes half the memory. */
#include "pattern.h"

int main(int argc, char **argv) {
    const size_t count = ((size_t)1 << 28) + 1000, step = 99991;
    double *values = calloc(count, sizeof *values);
    MPI_Status status;
    MPI_Count bytes;
    start(&argc, &argv);
    if (rank == 0) {
        for (size_t at = count - 1; at >= step; at -= step) values[at] = (double)at;
        MPI_Send(values, (int)count, MPI_DOUBLE, 1, 0, WORLD);
    } else {
        MPI_Recv(values, (int)count, MPI_DOUBLE, 0, 0, WORLD, &status);
        MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
        CHECK_EQ(bytes, count * sizeof *values);
        CHECK_EQ(byte_count(&status), MPI_UNDEFINED);
        for (size_t at = count - 1; at >= step; at -= step) CHECK(values[at] == (double)at && values[at - 1] == 0);
    }
    free(values);
    return finish();
}
