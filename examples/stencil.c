/* Solves Laplace's equation on a square by Jacobi iteration, and checks the result against the exact solution.
 *
 * Each rank holds a band of rows. It computes the inside of its band while the edge rows travel to its neighbours,
 * and while the ranks are still finding out whether the previous sweep had converged.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 32, WIDTH = N + 2 }; /* N x N unknowns, with a boundary around them */

/* A harmonic function that the five-point stencil reproduces exactly. */
static double exact(int row, int column) {
  double y = row / (N + 1.0), x = column / (N + 1.0);
  return x * x - y * y + x * y;
}

/* Updates rows first to last, and returns the largest change. */
static double sweep(double (*old)[WIDTH], double (*next)[WIDTH], int first, int last) {
  double change = 0;
  for (int i = first; i <= last; i++)
    for (int j = 1; j <= N; j++) {
      next[i][j] = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4;
      double step = fabs(next[i][j] - old[i][j]);
      if (step > change) change = step;
    }
  return change;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;

  /* Our rows are 1 to `rows`. Rows 0 and rows + 1 are the neighbours' edges, or the boundary. */
  int offset = N * rank / size, rows = N * (rank + 1) / size - offset;
  double(*old)[WIDTH] = calloc(rows + 2, sizeof *old), (*next)[WIDTH] = calloc(rows + 2, sizeof *next);
  if (rows == 0 || !old || !next) {
    fprintf(stderr, "stencil: needs at most %d ranks, and memory for their rows\n", N);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  for (int i = 0; i < rows + 2; i++)
    for (int j = 0; j < WIDTH; j++)
      if (offset + i == 0 || offset + i == N + 1 || j == 0 || j == N + 1) old[i][j] = next[i][j] = exact(offset + i, j);

  int sweeps = 0;
  double change = 1, largest_change = 1;
  while (largest_change > 1e-7) {
    MPI_Request halo[4], reduction;
    double previous_change = change;
    MPI_Iallreduce(&previous_change, &largest_change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &reduction);
    MPI_Irecv(old[0], WIDTH, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halo[0]);
    MPI_Irecv(old[rows + 1], WIDTH, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halo[1]);
    MPI_Isend(old[1], WIDTH, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halo[2]);
    MPI_Isend(old[rows], WIDTH, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halo[3]);

    change = sweep(old, next, 2, rows - 1);
    MPI_Waitall(4, halo, MPI_STATUSES_IGNORE);
    change = fmax(change, fmax(sweep(old, next, 1, 1), sweep(old, next, rows, rows)));
    MPI_Wait(&reduction, MPI_STATUS_IGNORE);

    double(*spare)[WIDTH] = old;
    old = next;
    next = spare;
    sweeps++;
  }

  double error = 0;
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= N; j++) error = fmax(error, fabs(old[i][j] - exact(offset + i, j)));
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  int right = error < 1e-4;
  if (rank == 0) printf("%d ranks, %d sweeps, largest error %.1e: %s\n", size, sweeps, error, right ? "correct" : "WRONG");

  free(old);
  free(next);
  MPI_Finalize();
  return !right;
}
