! The mpi_f08 module, as far as every library has it.
module procedures
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
contains
  subroutine multiply(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: in(:), inout(:)
    call c_f_pointer(invec, in, [len])
    call c_f_pointer(inoutvec, inout, [len])
    if (datatype == MPI_INTEGER) inout = in*inout
  end subroutine
end module

program typed
  use procedures
  implicit none
  integer :: rank, ranks

  call MPI_Init()
  call MPI_Comm_rank(comm=MPI_COMM_WORLD, rank=rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call handles
  call messages
  call callbacks
  call memory
  call MPI_Finalize()
contains
  subroutine handles
    type(MPI_Comm) :: comm
    class(*), allocatable :: anything, copy
    integer :: ierror, bytes
    complex(kind(1d0)) :: z(2, 2)
    ierror = -1
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)
    call check(ierror == MPI_SUCCESS .and. comm /= MPI_COMM_WORLD .and. .not. comm == MPI_COMM_NULL, 'operators')
    allocate (anything, source=comm)
    allocate (copy, source=anything)
    call check(same_type_as(copy, anything) .and. storage_size(copy) == 32, 'polymorphic handle')
    call MPI_Comm_free(comm)
    call check(comm == MPI_COMM_NULL, 'freed communicator')
    call MPI_Sizeof(z, bytes)
    call check(bytes == 16, 'size')
    call check(MPI_Wtime() >= 0 .and. MPI_Aint_add(1_MPI_ADDRESS_KIND, 2_MPI_ADDRESS_KIND) == 3, 'functions')
  end subroutine

  subroutine messages
    character(len=5), asynchronous :: word
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: statuses(2)
    integer :: n, all_ranks(ranks), i
    call MPI_Irecv(word, 5, MPI_CHARACTER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(buf='hello', count=5, datatype=MPI_CHARACTER, dest=mod(rank + 1, ranks), tag=3, &
                   comm=MPI_COMM_WORLD, request=requests(1))
    call MPI_Waitall(2, requests, statuses)
    call MPI_F_sync_reg(word)
    call MPI_Get_count(statuses(2), MPI_CHARACTER, n)
    call check(word == 'hello' .and. n == 5 .and. statuses(2)%MPI_TAG == 3, 'message')
    call check(statuses(2)%MPI_SOURCE == mod(rank + ranks - 1, ranks), 'source')
    all_ranks(rank + 1) = rank
    call MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all_ranks, 1, MPI_INTEGER, MPI_COMM_WORLD, requests(1))
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    call MPI_F_sync_reg(all_ranks)
    call check(all(all_ranks == [(i, i=0, ranks - 1)]), 'in place')
    call MPI_Recv(n, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call check(MPI_STATUS_IGNORE%MPI_TAG == 0 .and. MPI_STATUSES_IGNORE(1)%MPI_TAG == 0, 'ignored statuses')
  end subroutine

  subroutine callbacks
    type(MPI_Op) :: op
    type(MPI_Comm) :: comm
    integer(MPI_ADDRESS_KIND) :: value
    integer :: n, key
    logical :: flag
    call MPI_Op_create(multiply, .false., op)
    call MPI_Allreduce(2, n, 1, MPI_INTEGER, op, MPI_COMM_WORLD)
    call check(n == 2**ranks, 'operation')
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
    call MPI_Comm_set_attr(MPI_COMM_SELF, key, 77_MPI_ADDRESS_KIND)
    call MPI_Comm_dup(MPI_COMM_SELF, comm)
    call MPI_Comm_get_attr(comm, key, value, flag)
    call check(flag .and. value == 77, 'predefined callback')
    call MPI_Comm_free(comm)
  end subroutine

  subroutine memory
    type(c_ptr) :: allocated, detached
    real, pointer :: pool(:)
    integer :: n
    call MPI_Alloc_mem(4000_MPI_ADDRESS_KIND, MPI_INFO_NULL, allocated)
    call c_f_pointer(allocated, pool, [1000])
    call MPI_Buffer_attach(pool, 4000)
    call MPI_Buffer_detach(detached, n)
    call check(c_associated(detached, allocated) .and. n == 4000, 'detach')
    call MPI_Free_mem(pool)
  end subroutine
end program

include 'check.inc'
