/* MPI-IO: each rank writes one column of a table of letters. Its view of the file shows it only that column. */
#include <mpi.h>

enum { ROWS = 3 };

int main(int argc, char **argv) {
  int rank, size;
  char column[ROWS];
  MPI_Datatype one_per_row;
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int row = 0; row < ROWS; row++) column[row] = rank == size - 1 ? '\n' : 'a' + (row + rank) % 26;

  MPI_Type_create_resized(MPI_CHAR, 0, size, &one_per_row);
  MPI_Type_commit(&one_per_row);

  /* Unlike other calls, those on files return their errors unless told otherwise. */
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_File_open(MPI_COMM_WORLD, "columns.txt", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_size(file, 0);
  MPI_File_set_view(file, rank, MPI_CHAR, one_per_row, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, column, ROWS, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);

  MPI_Type_free(&one_per_row);
  return MPI_Finalize();
}
