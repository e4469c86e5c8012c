! Fortran beside C, whose functions it calls and replaces through their C names.
module in_c
  use, intrinsic :: iso_c_binding
  implicit none
  integer :: barriers = 0
  interface
    integer(c_intptr_t) function comm_f2c(comm) bind(C, name='MPI_Comm_f2c')
      import
      integer(c_int), value :: comm
    end function
    integer(c_int) function get_attr(comm, key, value, flag) bind(C, name='MPI_Comm_get_attr')
      import
      integer(c_intptr_t), value :: comm
      integer(c_int), value :: key
      type(c_ptr) :: value
      integer(c_int) :: flag
    end function
    integer(c_int) function set_attr(comm, key, value) bind(C, name='MPI_Comm_set_attr')
      import
      integer(c_intptr_t), value :: comm
      integer(c_int), value :: key
      type(c_ptr), value :: value
    end function
    integer(c_int) function real_barrier(comm) bind(C, name='PMPI_Barrier')
      import
      integer(c_intptr_t), value :: comm
    end function
  end interface
contains
  ! A profiler.
  integer(c_int) function barrier(comm) bind(C, name='MPI_Barrier')
    integer(c_intptr_t), value :: comm
    barriers = barriers + 1
    barrier = real_barrier(comm)
  end function
end module

program languages
  use in_c
  use mpi_f08
  implicit none
  integer(MPI_ADDRESS_KIND), pointer :: seen
  integer(MPI_ADDRESS_KIND) :: value, address
  integer, target :: key, found
  type(c_ptr) :: pointer
  logical :: flag

  call MPI_Init()
  call MPI_Barrier(MPI_COMM_WORLD)
  call check(barriers == 1, 'profiler')

  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(MPI_COMM_SELF, key, 2_MPI_ADDRESS_KIND**40)
  call check(get_attr(comm_f2c(MPI_COMM_SELF%MPI_VAL), key, pointer, found) == MPI_SUCCESS, 'reading in C')
  call c_f_pointer(pointer, seen)
  call check(found == 1 .and. seen == 2_MPI_ADDRESS_KIND**40, 'C sees a pointer to the value')

  call check(set_attr(comm_f2c(MPI_COMM_SELF%MPI_VAL), key, c_loc(found)) == MPI_SUCCESS, 'writing in C')
  call MPI_Comm_get_attr(MPI_COMM_SELF, key, value, flag)
  call MPI_Get_address(found, address)
  call check(flag .and. value == address, 'Fortran sees the address')
  call MPI_Finalize()
end program

include 'check.inc'
