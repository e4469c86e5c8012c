/* The predefined operations against C's own arithmetic, and user operations. */
#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

#include "../check.h"

/* Enough for whole vectors and a remainder, in every type. */
enum { N = 301 };

static uint64_t noise(int i) {
    return i % 5 == 0 ? 0 : (uint64_t)i * 0x9e3779b97f4a7c15u >> i % 3;
}

#define REDUCES(T, type, value, op, expected)                  \
    do {                                                       \
        T in[N], inout[N];                                     \
        int wrong = 0;                                         \
        for (int i = 0; i < N; i++) {                          \
            in[i] = (T)value(i);                               \
            inout[i] = (T)value(i / 2 + N);                    \
        }                                                      \
        MPI_Reduce_local(in, inout, N, type, op);              \
        for (int i = 0; i < N; i++) {                          \
            T a = in[i], b = (T)value(i / 2 + N);              \
            wrong += inout[i] != (T)(expected);                \
        }                                                      \
        CHECK(wrong == 0 && #op " on " #type);                 \
    } while (0)

#define ORDERED(T, type, value)                      \
    REDUCES(T, type, value, MPI_MIN, a < b ? a : b); \
    REDUCES(T, type, value, MPI_MAX, a > b ? a : b)

#define LOGICAL(T, type)                       \
    REDUCES(T, type, noise, MPI_LAND, a && b); \
    REDUCES(T, type, noise, MPI_LOR, a || b);  \
    REDUCES(T, type, noise, MPI_LXOR, !a != !b)

#define BITWISE(T, type)                      \
    REDUCES(T, type, noise, MPI_BAND, a & b); \
    REDUCES(T, type, noise, MPI_BOR, a | b);  \
    REDUCES(T, type, noise, MPI_BXOR, a ^ b)

/* Sums and products wrap. */
#define INTEGER(T, type)                                \
    REDUCES(T, type, noise, MPI_SUM, (uint64_t)a + b);  \
    REDUCES(T, type, noise, MPI_PROD, (uint64_t)a * b); \
    ORDERED(T, type, noise);                            \
    LOGICAL(T, type);                                   \
    BITWISE(T, type)

#define ARITHMETIC(T, type, value)           \
    REDUCES(T, type, value, MPI_SUM, a + b); \
    REDUCES(T, type, value, MPI_PROD, a * b)

static long double real(int i) {
    return (int64_t)noise(i) / 3e17L;
}

/* Small integers, whose products are exact even where the compiler fuses them. */
static long double complex point(int i) {
    return (int8_t)noise(i) + (int8_t)noise(i + 1) * I;
}

/* The lower index wins a tie. */
#define LOCATES(T, I, type)                                                                \
    do {                                                                                   \
        struct {                                                                           \
            T value;                                                                       \
            I index;                                                                       \
        } in[3] = {{-1, 7}, {2, 7}, {3, 7}}, low[3] = {{1, 4}, {2, 4}, {3, 9}},            \
          high[3] = {{1, 4}, {2, 4}, {-3, 9}};                                             \
        MPI_Reduce_local(in, low, 3, type, MPI_MINLOC);                                    \
        MPI_Reduce_local(in, high, 3, type, MPI_MAXLOC);                                   \
        CHECK(low[0].value == -1 && low[0].index == 7 && low[1].index == 4 && low[2].index == 7);    \
        CHECK(high[0].index == 4 && high[1].index == 4 && high[2].value == 3 && high[2].index == 7); \
    } while (0)

static void integers(void) {
    INTEGER(signed char, MPI_SIGNED_CHAR);
    INTEGER(unsigned char, MPI_UNSIGNED_CHAR);
    INTEGER(short, MPI_SHORT);
    INTEGER(unsigned short, MPI_UNSIGNED_SHORT);
    INTEGER(int, MPI_INT);
    INTEGER(unsigned, MPI_UNSIGNED);
    INTEGER(long, MPI_LONG);
    INTEGER(unsigned long, MPI_UNSIGNED_LONG);
    ORDERED(long long, MPI_LONG_LONG, noise);
    ORDERED(unsigned long long, MPI_UNSIGNED_LONG_LONG, noise);
    ORDERED(int8_t, MPI_INT8_T, noise);
    ORDERED(uint8_t, MPI_UINT8_T, noise);
    ORDERED(int16_t, MPI_INT16_T, noise);
    ORDERED(uint16_t, MPI_UINT16_T, noise);
    ORDERED(int32_t, MPI_INT32_T, noise);
    ORDERED(uint32_t, MPI_UINT32_T, noise);
    ORDERED(int64_t, MPI_INT64_T, noise);
    ORDERED(uint64_t, MPI_UINT64_T, noise);
    ORDERED(MPI_Aint, MPI_AINT, noise);
    ORDERED(MPI_Offset, MPI_OFFSET, noise);
    ORDERED(MPI_Count, MPI_COUNT, noise);
    LOGICAL(bool, MPI_C_BOOL);
    BITWISE(unsigned char, MPI_BYTE);
}

static void others(void) {
    ARITHMETIC(float, MPI_FLOAT, real);
    ARITHMETIC(double, MPI_DOUBLE, real);
    ARITHMETIC(long double, MPI_LONG_DOUBLE, real);
    ORDERED(float, MPI_FLOAT, real);
    ORDERED(double, MPI_DOUBLE, real);
    ORDERED(long double, MPI_LONG_DOUBLE, real);
    ARITHMETIC(float complex, MPI_C_FLOAT_COMPLEX, point);
    ARITHMETIC(double complex, MPI_C_DOUBLE_COMPLEX, point);
    ARITHMETIC(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, point);
    LOCATES(float, int, MPI_FLOAT_INT);
    LOCATES(double, int, MPI_DOUBLE_INT);
    LOCATES(long double, int, MPI_LONG_DOUBLE_INT);
    LOCATES(short, int, MPI_SHORT_INT);
    LOCATES(int, int, MPI_2INT);
    LOCATES(long, int, MPI_LONG_INT);
    LOCATES(float, float, MPI_2REAL);
    LOCATES(double, double, MPI_2DOUBLE_PRECISION);
}

static MPI_Datatype expected_type;

/* Appends the digit `inout` to the number `in`, in each int of a contiguous type. */
static void append(void *in, void *inout, int *count, MPI_Datatype *type) {
    int bytes = 0, *left = in, *right = inout;
    CHECK(*type == expected_type);
    MPI_Type_size(*type, &bytes);
    for (int i = 0; i < *count * bytes / (int)sizeof(int); i++) right[i] += 10 * left[i];
}

static void user(void) {
    int in[2] = {1, 2}, inout[2] = {3, 4}, commutes;
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    MPI_Op_commutative(op, &commutes);
    CHECK(!commutes);
    MPI_Op_commutative(MPI_SUM, &commutes);
    CHECK(commutes);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    expected_type = pair;
    MPI_Reduce_local(in, inout, 1, pair, op);
    CHECK(inout[0] == 13 && inout[1] == 24);

    /* The function still gets the type's handle, and can query it, after both have been freed. */
    in[0] = in[1] = rank + 1;
    MPI_Iallreduce(in, inout, 1, pair, op, MPI_COMM_WORLD, &request);
    MPI_Type_free(&pair);
    MPI_Op_free(&op);
    CHECK(op == MPI_OP_NULL);
    MPI_Type_contiguous(0, MPI_INT, &pair);
    MPI_Type_free(&pair);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(size == 2 && inout[0] == 12 && inout[1] == 12);
}

#if MPI_VERSION >= 4
static void tally(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
    (void)in, (void)type;
    *(MPI_Count *)inout += *count;
}

/* With an extent of 0 every item is the same memory, so a huge count needs none. */
static void large_count(void) {
    MPI_Count in = 0, seen = 0, many = (MPI_Count)5 << 30;
    MPI_Datatype type;
    MPI_Op op;
    MPI_Type_create_resized(MPI_COUNT, 0, 0, &type);
    MPI_Type_commit(&type);
    MPI_Op_create_c(tally, 1, &op);
    MPI_Reduce_local_c(&in, &seen, many, type, op);
    CHECK_EQ(seen, many);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}
#endif

static void bad_input(void) {
    double in = 0, inout = 0;
    MPI_Op op = MPI_SUM;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Reduce_local(NULL, NULL, 0, MPI_DOUBLE, MPI_SUM), MPI_SUCCESS);
    CHECK_CLASS(MPI_Reduce_local(&in, &inout, 1, MPI_DOUBLE, MPI_BAND), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(&in, &inout, 1, MPI_DOUBLE, MPI_MAXLOC), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(&in, &inout, 1, MPI_DOUBLE, MPI_REPLACE), MPI_ERR_OP);
    CHECK_CLASS(MPI_Reduce_local(&in, &in, 1, MPI_DOUBLE, MPI_SUM), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Reduce_local(MPI_IN_PLACE, &inout, 1, MPI_DOUBLE, MPI_SUM), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Op_free(&op), MPI_ERR_OP);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    integers();
    others();
    user();
#if MPI_VERSION >= 4
    large_count();
#endif
    bad_input();
    return finish();
}
