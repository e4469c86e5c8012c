/* Each constructor: the elements that it selects, its bounds, and how it decodes. */
#include <stddef.h>
#include <string.h>

#include "../check.h"

#define INTS(...) (int[]){__VA_ARGS__}
#define AINTS(...) (MPI_Aint[]){__VA_ARGS__}
#define LIST(...) INTS(__VA_ARGS__), (int)(sizeof(INTS(__VA_ARGS__)) / sizeof(int))

static void has_bounds(MPI_Datatype type, long lb, long extent, long true_lb, long true_extent) {
    MPI_Aint low, span;
    MPI_Count low_x, span_x;
    MPI_Type_get_extent(type, &low, &span);
    MPI_Type_get_extent_x(type, &low_x, &span_x);
    CHECK_EQ(low, lb);
    CHECK_EQ(span, extent);
    CHECK(low_x == lb && span_x == extent);
    MPI_Type_get_true_extent(type, &low, &span);
    MPI_Type_get_true_extent_x(type, &low_x, &span_x);
    CHECK_EQ(low, true_lb);
    CHECK_EQ(span, true_extent);
    CHECK(low_x == true_lb && span_x == true_extent);
}

/* Sends `count` items from an array whose elements are their own indices, receives them back, and frees the type. */
static void selects(MPI_Datatype type, int count, const int *indices, int n) {
    int array[200], *origin = array + 100, packed[100], bytes;
    for (int i = -100; i < 100; i++) origin[i] = i;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &bytes);
    CHECK_EQ(bytes * count, n * sizeof(int));
    MPI_Sendrecv(origin, count, type, 0, 0, packed, n, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++) {
        CHECK_EQ(packed[i], indices[i]);
        origin[indices[i]] = 999;
    }
    MPI_Sendrecv(packed, n, MPI_INT, 0, 0, origin, count, type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int i = -100; i < 100; i++) CHECK_EQ(origin[i], i);
    MPI_Type_free(&type);
    CHECK(type == MPI_DATATYPE_NULL);
}

/* The type was made from MPI_INT alone, with these integers and so many addresses. */
static void decodes(MPI_Datatype type, int combiner, const int *integers, int n, int addresses) {
    int found[32], found_combiner, found_n, found_addresses, found_types;
    MPI_Aint displacements[8];
    MPI_Datatype old;
    MPI_Type_get_envelope(type, &found_n, &found_addresses, &found_types, &found_combiner);
    CHECK_EQ(found_combiner, combiner);
    CHECK(found_n == n && found_addresses == addresses && found_types == 1);
    MPI_Type_get_contents(type, n, addresses, 1, found, displacements, &old);
    for (int i = 0; i < n; i++) CHECK_EQ(found[i], integers[i]);
    CHECK(old == MPI_INT);
}

static void blocks(void) {
    MPI_Datatype type;
    MPI_Type_contiguous(3, MPI_INT, &type);
    decodes(type, MPI_COMBINER_CONTIGUOUS, LIST(3), 0);
    selects(type, 2, LIST(0, 1, 2, 3, 4, 5));
    MPI_Type_vector(2, 2, -3, MPI_INT, &type);
    has_bounds(type, -12, 20, -12, 20);
    decodes(type, MPI_COMBINER_VECTOR, LIST(2, 2, -3), 0);
    selects(type, 2, LIST(0, 1, -3, -2, 5, 6, 2, 3));
    MPI_Type_create_hvector(3, 1, 8, MPI_INT, &type);
    decodes(type, MPI_COMBINER_HVECTOR, LIST(3, 1), 1);
    selects(type, 1, LIST(0, 2, 4));
    MPI_Type_indexed(3, INTS(2, 0, 1), INTS(4, -50, 1), MPI_INT, &type);
    has_bounds(type, 4, 20, 4, 20);
    decodes(type, MPI_COMBINER_INDEXED, LIST(3, 2, 0, 1, 4, -50, 1), 0);
    selects(type, 2, LIST(4, 5, 1, 9, 10, 6));
    MPI_Type_create_hindexed(2, INTS(1, 2), AINTS(12, -8), MPI_INT, &type);
    decodes(type, MPI_COMBINER_HINDEXED, LIST(2, 1, 2), 2);
    selects(type, 1, LIST(3, -2, -1));
    MPI_Type_create_indexed_block(3, 2, INTS(7, 0, 2), MPI_INT, &type);
    decodes(type, MPI_COMBINER_INDEXED_BLOCK, LIST(3, 2, 7, 0, 2), 0);
    selects(type, 1, LIST(7, 8, 0, 1, 2, 3));
    MPI_Type_create_hindexed_block(2, 1, AINTS(8, 0), MPI_INT, &type);
    decodes(type, MPI_COMBINER_HINDEXED_BLOCK, LIST(2, 1), 2);
    selects(type, 2, LIST(2, 0, 5, 3));
    MPI_Type_create_resized(MPI_INT, 4, -8, &type);
    has_bounds(type, 4, -8, 0, 4);
    decodes(type, MPI_COMBINER_RESIZED, NULL, 0, 2);
    selects(type, 3, LIST(0, -2, -4));
    MPI_Type_dup(MPI_INT, &type);
    decodes(type, MPI_COMBINER_DUP, NULL, 0, 0);
    selects(type, 2, LIST(0, 1));
    MPI_Type_indexed(0, NULL, NULL, MPI_INT, &type);
    has_bounds(type, 0, 0, 0, 0);
    selects(type, 5, NULL, 0);
}

static void arrays(void) {
    enum { BLOCK = MPI_DISTRIBUTE_BLOCK, CYCLIC = MPI_DISTRIBUTE_CYCLIC, DEFAULT = MPI_DISTRIBUTE_DFLT_DARG };
    MPI_Datatype type;
    MPI_Type_create_subarray(2, INTS(3, 4), INTS(2, 2), INTS(1, 1), MPI_ORDER_C, MPI_INT, &type);
    has_bounds(type, 0, 48, 20, 24);
    decodes(type, MPI_COMBINER_SUBARRAY, LIST(2, 3, 4, 2, 2, 1, 1, MPI_ORDER_C), 0);
    selects(type, 2, LIST(5, 6, 9, 10, 17, 18, 21, 22));
    MPI_Type_create_subarray(2, INTS(3, 4), INTS(2, 2), INTS(1, 1), MPI_ORDER_FORTRAN, MPI_INT, &type);
    selects(type, 1, LIST(4, 5, 7, 8));
    MPI_Type_create_darray(4, 3, 2, INTS(3, 7), INTS(BLOCK, CYCLIC), INTS(DEFAULT, 2), INTS(2, 2), MPI_ORDER_C, MPI_INT,
                           &type);
    decodes(type, MPI_COMBINER_DARRAY, LIST(4, 3, 2, 3, 7, BLOCK, CYCLIC, DEFAULT, 2, 2, 2, MPI_ORDER_C), 0);
    selects(type, 2, LIST(16, 17, 20, 37, 38, 41));
    MPI_Type_create_darray(2, 0, 2, INTS(3, 2), INTS(CYCLIC, MPI_DISTRIBUTE_NONE), INTS(DEFAULT, DEFAULT), INTS(2, 1),
                           MPI_ORDER_FORTRAN, MPI_INT, &type);
    selects(type, 1, LIST(0, 2, 3, 5));
}

static void structures(void) {
    struct record {
        double value;
        char tag;
    };
    MPI_Datatype type, inner, found[2];
    MPI_Aint displacements[2];
    int integers[3];
    MPI_Type_create_struct(2, INTS(1, 1), AINTS(0, offsetof(struct record, tag)),
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
    has_bounds(type, 0, sizeof(struct record), 0, 9);
    MPI_Type_free(&type);
    has_bounds(MPI_SHORT_INT, 0, 8, 0, 8);
    /* A member keeps its padding where it lies unaligned, and an empty one keeps its place. */
    MPI_Type_create_struct(2, INTS(1, 1), AINTS(0, 4), (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE_INT}, &type);
    has_bounds(type, 0, 24, 0, 16);
    MPI_Type_free(&type);
    MPI_Type_contiguous(0, MPI_DOUBLE, &inner);
    MPI_Type_create_struct(2, INTS(1, 1), AINTS(0, 100), (MPI_Datatype[]){MPI_INT, inner}, &type);
    has_bounds(type, 0, 100, 0, 4);
    MPI_Type_free(&type);
    MPI_Type_free(&inner);
    has_bounds(MPI_LONG_DOUBLE_INT, 0, 32, 0, 20);

    /* A resized type's bounds stick, and it can still be decoded once it has been freed. */
    MPI_Type_create_resized(MPI_INT, -4, 12, &inner);
    MPI_Type_create_struct(2, INTS(2, 1), AINTS(0, 40), (MPI_Datatype[]){inner, MPI_INT}, &type);
    MPI_Type_free(&inner);
    has_bounds(type, -4, 24, 0, 44);
    MPI_Type_get_contents(type, 3, 2, 2, integers, displacements, found);
    CHECK(integers[0] == 2 && integers[1] == 2 && displacements[1] == 40 && found[1] == MPI_INT);
    selects(found[0], 2, LIST(0, 3));
    selects(type, 2, LIST(0, 3, 10, 6, 9, 16));
}

static void absolute_addresses(void) {
    static int first = 5;
    int second = 6, packed[2];
    MPI_Aint addresses[2];
    MPI_Datatype type;
    CHECK_EQ(MPI_Get_address(MPI_IN_PLACE, &addresses[0]), MPI_SUCCESS);
    MPI_Get_address(&first, &addresses[0]);
    MPI_Get_address(&second, &addresses[1]);
    CHECK_EQ(MPI_Aint_add(addresses[0], MPI_Aint_diff(addresses[1], addresses[0])), addresses[1]);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv(MPI_BOTTOM, 1, type, 0, 0, packed, 2, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    CHECK(packed[0] == 5 && packed[1] == 6);
    MPI_Type_free(&type);
}

static void names_and_fortran(void) {
    char name[MPI_MAX_OBJECT_NAME];
    int length, bytes, integers[2];
    MPI_Datatype type, again;
    MPI_Type_get_name(MPI_2INT, name, &length);
    CHECK(strcmp(name, "MPI_2INT") == 0 && length == 8);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_get_name(type, name, &length);
    CHECK_EQ(length, 0);
    MPI_Type_set_name(type, "edge");
    MPI_Type_get_name(type, name, &length);
    CHECK(strcmp(name, "edge") == 0);
    MPI_Type_free(&type);

    MPI_Type_create_f90_real(7, MPI_UNDEFINED, &type);
    MPI_Type_create_f90_real(7, MPI_UNDEFINED, &again);
    MPI_Type_size(type, &bytes);
    MPI_Type_get_contents(type, 2, 0, 0, integers, NULL, NULL);
    CHECK(type == again && bytes == 8 && integers[0] == 7 && integers[1] == MPI_UNDEFINED);
    MPI_Type_create_f90_complex(6, 37, &type);
    has_bounds(type, 0, 8, 0, 8);
    MPI_Type_create_f90_integer(10, &type);
    has_bounds(type, 0, 8, 0, 8);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 16, &type);
    has_bounds(type, 0, 16, 0, 16);
#if MPI_VERSION >= 5
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &type);
    CHECK(type == MPI_DOUBLE_INT);
    MPI_Type_get_value_index(MPI_BYTE, MPI_DOUBLE, &type);
    CHECK(type == MPI_DATATYPE_NULL);
#endif
}

#ifndef OPEN_MPI /* whose header refuses these names */
static void removed_calls(void) {
    MPI_Datatype type;
    MPI_Aint lb, ub, extent, address;
    MPI_Type_struct(3, INTS(1, 1, 1), AINTS(-4, 0, 8), (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &type);
    MPI_Type_lb(type, &lb);
    MPI_Type_ub(type, &ub);
    MPI_Type_extent(type, &extent);
    CHECK(lb == -4 && ub == 8 && extent == 12);
    selects(type, 2, LIST(0, 3));
    MPI_Type_hvector(2, 1, 12, MPI_INT, &type);
    selects(type, 1, LIST(0, 3));
    MPI_Type_hindexed(2, INTS(1, 1), AINTS(8, 4), MPI_INT, &type);
    selects(type, 1, LIST(2, 1));
    MPI_Address(&lb, &address);
    CHECK_EQ(address, (MPI_Aint)&lb);
}
#endif

#if MPI_VERSION >= 4
#define COUNTS(...) (MPI_Count[]){__VA_ARGS__}

static void large_counts(void) {
    const MPI_Count many = (MPI_Count)1 << 33;
    MPI_Count integers, addresses, counts, types, found[3], lb, extent, bytes;
    MPI_Datatype type, old;
    int combiner, small;
    MPI_Type_vector_c(many, 1, 2, MPI_INT, &type);
    MPI_Type_size(type, &small);
    CHECK_EQ(small, MPI_UNDEFINED);
    MPI_Type_size_c(type, &bytes);
    CHECK_EQ(bytes, 4 * many);
    MPI_Type_size_x(type, &bytes);
    CHECK_EQ(bytes, 4 * many);
    MPI_Type_get_extent_c(type, &lb, &extent);
    CHECK_EQ(extent, 8 * many - 4);
    MPI_Type_get_true_extent_c(type, &lb, &extent);
    CHECK_EQ(extent, 8 * many - 4);
    MPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
    CHECK(integers == 0 && addresses == 0 && counts == 3 && types == 1 && combiner == MPI_COMBINER_VECTOR);
    MPI_Type_get_contents_c(type, 0, 0, 3, 1, NULL, NULL, found, &old);
    CHECK(found[0] == many && found[1] == 1 && found[2] == 2 && old == MPI_INT);
    CHECK_CLASS(MPI_Type_get_envelope(type, &small, &small, &small, &combiner), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_contiguous_c(many, type, &old), MPI_ERR_COUNT);
    MPI_Type_free(&type);

    MPI_Type_contiguous_c(2, MPI_INT, &type);
    selects(type, 1, LIST(0, 1));
    MPI_Type_create_hvector_c(2, 1, 8, MPI_INT, &type);
    selects(type, 1, LIST(0, 2));
    MPI_Type_indexed_c(2, COUNTS(1, 2), COUNTS(5, 1), MPI_INT, &type);
    selects(type, 1, LIST(5, 1, 2));
    MPI_Type_create_hindexed_c(2, COUNTS(1, 2), COUNTS(20, 4), MPI_INT, &type);
    selects(type, 1, LIST(5, 1, 2));
    MPI_Type_create_indexed_block_c(2, 1, COUNTS(5, 1), MPI_INT, &type);
    selects(type, 1, LIST(5, 1));
    MPI_Type_create_hindexed_block_c(2, 1, COUNTS(20, 4), MPI_INT, &type);
    selects(type, 1, LIST(5, 1));
    MPI_Type_create_struct_c(2, COUNTS(1, 1), COUNTS(20, 4), (MPI_Datatype[]){MPI_INT, MPI_2INT}, &type);
    selects(type, 1, LIST(5, 1, 2));
    MPI_Type_create_resized_c(MPI_INT, 0, 12, &type);
    selects(type, 2, LIST(0, 3));
    MPI_Type_create_subarray_c(1, COUNTS(9), COUNTS(2), COUNTS(3), MPI_ORDER_C, MPI_INT, &type);
    MPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
    CHECK(integers == 2 && counts == 3);
    selects(type, 1, LIST(3, 4));
    MPI_Type_create_darray_c(2, 1, 1, COUNTS(5), INTS(MPI_DISTRIBUTE_BLOCK), INTS(3), INTS(2), MPI_ORDER_C, MPI_INT,
                             &type);
    selects(type, 1, LIST(3, 4));
}
#endif

/* Each level adds every other int to the type before, until Ferry refuses. */
static void deep_nesting(void) {
    enum { DEEPEST = 10000 };
    static int all[2 * DEEPEST + 1], some[DEEPEST + 1];
    MPI_Datatype type = MPI_INT, deeper;
    for (int level = 1; level <= DEEPEST; level++) {
        MPI_Aint places[] = {0, 2 * level * (MPI_Aint)sizeof(int)};
        MPI_Type_create_struct(2, INTS(1, 1), places, (MPI_Datatype[]){type, MPI_INT}, &deeper);
        if (level > 1) MPI_Type_free(&type);
        type = deeper;
        all[2 * level] = level;
    }
    CHECK_CLASS(MPI_Type_contiguous(1, type, &deeper), MPI_ERR_TYPE);
    MPI_Type_commit(&type);
    MPI_Sendrecv(all, 1, type, 0, 0, some, DEEPEST + 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int level = 0; level <= DEEPEST; level++) CHECK_EQ(some[level], level);
    MPI_Type_free(&type);
}

static void bad_input(void) {
    MPI_Datatype type = MPI_INT, stale;
    int value = 0;
    CHECK_CLASS(MPI_Type_free(&type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Type_contiguous(1, MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_create_subarray(1, INTS(4), INTS(2), INTS(3), MPI_ORDER_C, MPI_INT, &type), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_create_f90_real(99, 1, &type), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_match_size(MPI_TYPECLASS_REAL, 3, &type), MPI_ERR_ARG);
    MPI_Type_contiguous(1, MPI_INT, &type);
    CHECK_CLASS(MPI_Send(&value, 1, type, 0, 0, MPI_COMM_SELF), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Type_get_contents(type, 0, 0, 1, NULL, NULL, &stale), MPI_ERR_ARG);
    stale = type;
    MPI_Type_free(&type);
    CHECK_CLASS(MPI_Type_free(&stale), MPI_ERR_TYPE);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    blocks();
    arrays();
    structures();
    absolute_addresses();
    names_and_fortran();
#ifndef OPEN_MPI
    removed_calls();
#endif
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
#if MPI_VERSION >= 4
    large_counts();
#endif
    deep_nesting();
    bad_input();
    return finish();
}
