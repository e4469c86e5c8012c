! Files: their handles, offsets and names, and a data representation whose callbacks are in Fortran.
module representation
  use mpi
  implicit none
contains
  subroutine extent(datatype, bytes, state, ierror)
    integer :: datatype, ierror
    integer(MPI_ADDRESS_KIND) :: bytes, state
    bytes = merge(4, 0, datatype == MPI_INTEGER .and. state == 100)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine raise(user, datatype, count, file, position, state, ierror)
    integer :: user(*), datatype, count, file(count), ierror
    integer(MPI_OFFSET_KIND) :: position
    integer(MPI_ADDRESS_KIND) :: state
    file = user(position + 1:position + count) + int(state)
    ierror = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER)
  end subroutine
end module

program files
  use representation, only: extent, raise
  implicit none
  include 'mpif.h'
  integer :: e, file, got(3)
  integer(MPI_OFFSET_KIND) :: start
  character(len=MPI_MAX_DATAREP_STRING) :: name

  call MPI_Init(e)
  call MPI_Register_datarep('raised ', MPI_CONVERSION_FN_NULL, raise, extent, 100_MPI_ADDRESS_KIND, e)
  call check(e == MPI_SUCCESS, 'registering')
  call MPI_File_open(MPI_COMM_SELF, ' fortran.data  ', MPI_MODE_RDWR + MPI_MODE_CREATE, MPI_INFO_NULL, file, e)
  call MPI_File_set_view(file, 8_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'raised', MPI_INFO_NULL, e)
  call MPI_File_write(file, [1, 2, 3], 3, MPI_INTEGER, MPI_STATUS_IGNORE, e)
  call MPI_File_read_at(file, 0_MPI_OFFSET_KIND, got, 3, MPI_INTEGER, MPI_STATUS_IGNORE, e)
  call check(all(got == [101, 102, 103]), 'converted on the way out only')
  call MPI_File_get_view(file, start, got(1), got(2), name, e)
  call check(start == 8 .and. got(1) == MPI_INTEGER .and. name == 'raised', 'view')
  call MPI_File_close(file, e)
  call check(file == MPI_FILE_NULL, 'closed file')
  call MPI_File_delete('fortran.data', MPI_INFO_NULL, e)
  call check(e == MPI_SUCCESS, 'name without its blanks')
  call MPI_Finalize(e)
end program

include 'check.inc'
