! Array sections with gaps. Each result is compared with the same assignment in Fortran.
program sections
  use mpi_f08
  implicit none
  integer, asynchronous :: a(6, 5, 4), b(6, 5, 4)
  integer :: expected(6, 5, 4), rank, ranks, i
  type(MPI_Request) :: requests(2)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call check(MPI_SUBARRAYS_SUPPORTED, 'support')
  a = reshape([(i, i=1, size(a))], shape(a))
  call every_count
  call derived_types
  call collectives
  call persistent
  call one_sided
  call mistakes
  call MPI_Finalize()
contains
  subroutine clear
    b = 0
    expected = 0
  end subroutine

  subroutine every_count
    integer :: count, flat(24)
    do count = 0, 24
      call clear
      call MPI_Irecv(b(6:1:-2, 2:5, ::3), count, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1))
      call MPI_Isend(a(2:5, ::2, 3:2:-1), count, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2))
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      flat = reshape(a(2:5, ::2, 3:2:-1), [24])
      flat(count + 1:) = 0
      expected(6:1:-2, 2:5, ::3) = reshape(flat, [3, 4, 2])
      call check(all(b == expected), 'part of a section')
    end do
  end subroutine

  subroutine derived_types
    type(MPI_Datatype) :: pairs
    integer :: flat(20), position
    character :: packed(100)
    call clear
    call MPI_Type_vector(3, 2, 3, MPI_INTEGER, pairs)
    call MPI_Type_commit(pairs)
    call MPI_Sendrecv(a(2, :, :), 2, pairs, 0, 0, b(1:3, 1, :), 12, MPI_INTEGER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    flat = reshape(a(2, :, :), [20])
    expected(1:3, 1, :) = reshape(flat([1, 2, 4, 5, 7, 8, 9, 10, 12, 13, 15, 16]), [3, 4])
    call check(all(b == expected), 'derived datatype')
    call MPI_Type_free(pairs)
    position = 0
    call MPI_Pack(a(1, :, 1), 5, MPI_INTEGER, packed(::2), 50, position, MPI_COMM_SELF)
    position = 0
    call MPI_Unpack(packed(::2), 50, position, flat, 5, MPI_INTEGER, MPI_COMM_SELF)
    call check(all(flat(:5) == a(1, :, 1)), 'packing')
  end subroutine

  subroutine collectives
    call clear
    call MPI_Iallreduce(a(1, :, :), b(2, :, :), 20, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, requests(1))
    call MPI_Iallgather(a(3, :, 1), 5, MPI_INTEGER, b(4, :, :), 5, MPI_INTEGER, MPI_COMM_WORLD, requests(2))
    ! No rank's block lies here, so the program may use it.
    b(4, :, 4) = 9
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    expected(2, :, :) = ranks*a(1, :, :)
    expected(4, :, :ranks) = spread(a(3, :, 1), 2, ranks)
    expected(4, :, 4) = 9
    call check(all(b == expected), 'nonblocking collectives')
    call MPI_Allreduce(MPI_IN_PLACE, b(2, :, 2), 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    expected(2, :, 2) = ranks*expected(2, :, 2)
    if (rank == 0) b(5, ::2, 1) = 7
    call MPI_Bcast(b(5, ::2, 1), 3, MPI_INTEGER, 0, MPI_COMM_WORLD)
    expected(5, ::2, 1) = 7
    call check(all(b == expected), 'blocking collectives')
  end subroutine

  subroutine persistent
    integer :: round
    call clear
    call MPI_Allreduce_init(b(1, :, 1), b(3, :, 1), 5, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, requests(1))
    call MPI_Recv_init(b(5, :, 1), 5, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2))
    do round = 1, 3
      b(1, :, 1) = round
      call MPI_Startall(2, requests)
      call MPI_Send(a(round, :, 1), 5, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
      call check(all(b(3, :, 1) == round*ranks) .and. all(b(5, :, 1) == a(round, :, 1)), 'persistent')
    end do
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
  end subroutine

  subroutine one_sided
    integer, asynchronous :: exposed(5)
    type(MPI_Win) :: win
    call clear
    exposed = 1
    call MPI_Win_create(exposed, 20_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win)
    call MPI_Win_fence(0, win)
    call MPI_Accumulate(a(1, :, 2), 5, MPI_INTEGER, 0, 0_MPI_ADDRESS_KIND, 5, MPI_INTEGER, MPI_SUM, win)
    call MPI_Win_fence(0, win)
    call MPI_Get(b(6, :, 3), 5, MPI_INTEGER, 0, 0_MPI_ADDRESS_KIND, 5, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    expected(6, :, 3) = 1 + ranks*a(1, :, 2)
    call check(all(b == expected), 'one-sided')
    call MPI_Win_free(win)
  end subroutine

  subroutine mistakes
    integer :: code, class
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
    call MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN)
    call MPI_Send(a(1, :, 1), 6, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, code)
    call MPI_Error_class(code, class)
    call check(class == MPI_ERR_BUFFER, 'beyond the section')
    call MPI_Send(a(1, :, 1), -1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, code)
    call MPI_Error_class(code, class)
    call check(class == MPI_ERR_COUNT, 'negative count')
    call MPI_Buffer_attach(b(1, :, :), 80, code)
    call MPI_Error_class(code, class)
    call check(class == MPI_ERR_BUFFER, 'attaching a section')
  end subroutine
end program

include 'check.inc'
