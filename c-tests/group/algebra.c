/* Group constructors and queries, on 4 ranks. */
#include "../check.h"

#define INTS(...) (int[]){__VA_ARGS__}
#define LIST(...) INTS(__VA_ARGS__), (int)(sizeof(INTS(__VA_ARGS__)) / sizeof(int))

static MPI_Group world;

/* The group holds these ranks of the world in this order. Frees it. */
static void holds(MPI_Group group, const int *members, int n) {
    int found[4], found_n, own, expected = MPI_UNDEFINED;
    MPI_Group_size(group, &found_n);
    CHECK_EQ(found_n, n);
    MPI_Group_translate_ranks(group, n, INTS(0, 1, 2, 3), world, found);
    for (int i = 0; i < n; i++) {
        CHECK_EQ(found[i], members[i]);
        if (members[i] == rank) expected = i;
    }
    MPI_Group_rank(group, &own);
    CHECK_EQ(own, expected);
    CHECK((group == MPI_GROUP_EMPTY) == (n == 0));
    MPI_Group_free(&group);
    CHECK(group == MPI_GROUP_NULL);
}

int main(int argc, char **argv) {
    MPI_Group some, odd, group;
    int result, found[3];
    start(&argc, &argv);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 3, INTS(2, 0, 3), &some);
    MPI_Group_range_incl(world, 1, (int[][3]){{3, 0, -2}}, &odd);

    MPI_Group_union(odd, some, &group);
    MPI_Group_compare(group, world, &result);
    CHECK_EQ(result, MPI_SIMILAR);
    holds(group, LIST(3, 1, 2, 0));
    MPI_Group_intersection(world, some, &group);
    holds(group, LIST(0, 2, 3));
    MPI_Group_difference(some, odd, &group);
    MPI_Group_compare(group, odd, &result);
    CHECK_EQ(result, MPI_UNEQUAL);
    holds(group, LIST(2, 0));
    MPI_Group_difference(some, world, &group);
    holds(group, NULL, 0);
    MPI_Group_excl(some, 0, NULL, &group);
    MPI_Group_compare(group, some, &result);
    CHECK_EQ(result, MPI_IDENT);
    holds(group, LIST(2, 0, 3));
    MPI_Group_range_excl(world, 2, (int[][3]){{0, 0, 5}, {2, 3, 2}}, &group);
    holds(group, LIST(1, 3));
    MPI_Group_translate_ranks(world, 3, INTS(1, MPI_PROC_NULL, 3), some, found);
    CHECK(found[0] == MPI_UNDEFINED && found[1] == MPI_PROC_NULL && found[2] == 2);

    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Group_incl(world, 2, INTS(1, 1), &group), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Group_excl(world, 1, INTS(4), &group), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Group_range_incl(world, 1, (int[][3]){{0, 3, 0}}, &group), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Group_translate_ranks(odd, 1, INTS(2), world, found), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Group_size(MPI_GROUP_NULL, &result), MPI_ERR_GROUP);
    holds(some, LIST(2, 0, 3));
    holds(odd, LIST(3, 1));
    MPI_Group_free(&world);
    return finish();
}
