/* Buffers whose every byte can be checked, for the point-to-point tests. */
#ifndef PATTERN_H
#define PATTERN_H

#include <stdlib.h>

#include "../check.h"

#define WORLD MPI_COMM_WORLD
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Longer than any library sends before the receive is posted. */
enum { LONG = 1 << 20 };

static inline unsigned char pattern_at(size_t at, int seed) { return (unsigned char)(at + at / 251 + seed); }

static inline void fill(unsigned char *bytes, size_t len, int seed) {
    for (size_t at = 0; at < len; at++) bytes[at] = pattern_at(at, seed);
}

static inline unsigned char *filled(size_t len, int seed) {
    unsigned char *bytes = malloc(len + 1);
    fill(bytes, len + 1, seed);
    return bytes;
}

static inline int holds(const unsigned char *bytes, size_t len, int seed) {
    for (size_t at = 0; at < len; at++)
        if (bytes[at] != pattern_at(at, seed)) return 0;
    return 1;
}

static inline int byte_count(MPI_Status *status) {
    int count;
    MPI_Get_count(status, MPI_BYTE, &count);
    return count;
}

static inline int is_complete(MPI_Request request) {
    int flag;
    MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
    return flag;
}

#endif
