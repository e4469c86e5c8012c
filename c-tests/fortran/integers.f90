! The mpi module: each way in which an argument differs from its form in C.
module callbacks
  use mpi
  implicit none
  integer(MPI_ADDRESS_KIND) :: deleted = 0
  integer :: handled(2) = 0
contains
  subroutine copy(comm, key, state, old, new, flag, ierror)
    integer :: comm, key, ierror
    integer(MPI_ADDRESS_KIND) :: state, old, new
    logical :: flag
    new = old + state
    flag = comm == MPI_COMM_WORLD .and. key /= MPI_KEYVAL_INVALID
    ierror = MPI_SUCCESS
  end subroutine

  subroutine delete(comm, key, value, state, ierror)
    integer :: comm, key, ierror
    integer(MPI_ADDRESS_KIND) :: value, state
    deleted = value
    ierror = merge(MPI_SUCCESS, MPI_ERR_OTHER, state == 5 .and. comm /= MPI_COMM_NULL .and. key /= MPI_KEYVAL_INVALID)
  end subroutine

  subroutine handler(comm, code)
    integer :: comm, code
    handled = [comm, code]
  end subroutine

  subroutine query(state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: status(MPI_STATUS_SIZE), ierror
    status(MPI_TAG) = int(state)
    call MPI_Status_set_elements(status, MPI_INTEGER, 3, ierror)
  end subroutine

  subroutine release(state, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    integer :: ierror
    state = -state
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, ierror)
    integer(MPI_ADDRESS_KIND) :: state
    logical :: complete
    integer :: ierror
    if (.not. complete) state = state + 1
    ierror = MPI_SUCCESS
  end subroutine
end module

program integers
  use, intrinsic :: iso_c_binding
  use callbacks
  implicit none
  integer :: e, rank, provided

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, e)
  call check(provided >= MPI_THREAD_FUNNELED, 'thread level')
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call indices
  call strings
  call attributes
  call handlers
  call generalized
  call datatypes
  call topologies
  call memory
  call MPI_Finalize(e)
contains
  subroutine indices
    integer :: requests(100), which(100), statuses(MPI_STATUS_SIZE, 100), n, i
    integer, asynchronous :: got(100)
    logical :: flag
    do i = 1, 100
      call MPI_Irecv(got(i), 1, MPI_INTEGER, 0, i, MPI_COMM_SELF, requests(i), e)
    end do
    call MPI_Testany(100, requests, i, flag, MPI_STATUS_IGNORE, e)
    call check(.not. flag .and. i == MPI_UNDEFINED, 'no index')
    call MPI_Ssend(1, 1, MPI_INTEGER, 0, 1, MPI_COMM_SELF, e)
    call MPI_Waitany(100, requests, i, MPI_STATUS_IGNORE, e)
    call check(i == 1 .and. requests(1) == MPI_REQUEST_NULL, 'index')
    call MPI_Ssend(100, 1, MPI_INTEGER, 0, 100, MPI_COMM_SELF, e)
    which = 0
    call MPI_Waitsome(100, requests, n, which, statuses, e)
    call check(n == 1 .and. all(which(:2) == [100, 0]) .and. statuses(MPI_TAG, 1) == 100, 'indices')
    do i = 2, 99
      call MPI_Send(i, 1, MPI_INTEGER, 0, i, MPI_COMM_SELF, e)
    end do
    call MPI_Waitall(100, requests, statuses, e)
    call check(all(got == [(i, i=1, 100)]) .and. all(statuses(MPI_TAG, 2:99) == got(2:99)), 'statuses')
    call MPI_Testsome(100, requests, n, which, MPI_STATUSES_IGNORE, e)
    call check(n == MPI_UNDEFINED, 'no indices')
  end subroutine

  subroutine strings
    character(len=MPI_MAX_OBJECT_NAME) :: name
    character(len=MPI_MAX_INFO_KEY) :: key
    character(len=10) :: value
    integer :: info, n
    logical :: flag
    call MPI_Comm_set_name(MPI_COMM_SELF, ' my self  ', e)
    name = repeat('x', len(name))
    call MPI_Comm_get_name(MPI_COMM_SELF, name, n, e)
    call check(name == ' my self' .and. n == 8, 'name')
    call MPI_Info_create(info, e)
    call MPI_Info_set(info, '  key ', ' two words ', e)
    call MPI_Info_get_nthkey(info, 0, key, e)
    call MPI_Info_get(info, key, 10, value, flag, e)
    call check(flag .and. key == 'key' .and. value == 'two words', 'info')
    call MPI_Info_get(info, key, 3, value, flag, e)
    call check(value == 'two', 'cut value')
    call MPI_Info_get(info, 'other', 10, value, flag, e)
    call check(.not. flag, 'missing key')
    call MPI_Info_set(info, repeat('k', MPI_MAX_INFO_KEY), 'longest', e)
    call MPI_Info_free(info, e)
  end subroutine

  subroutine attributes
    integer(MPI_ADDRESS_KIND), parameter :: large = 2_MPI_ADDRESS_KIND**40
    integer(MPI_ADDRESS_KIND) :: value, state
    integer :: key, dropped, comm, datatype
    logical :: flag
    state = 5
    call MPI_Comm_create_keyval(copy, delete, key, state, e)
    call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, dropped, state, e)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, key, large, e)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, dropped, large, e)
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, e)
    call MPI_Comm_get_attr(comm, key, value, flag, e)
    call check(flag .and. value == large + 5, 'copied attribute')
    call MPI_Comm_get_attr(comm, dropped, value, flag, e)
    call check(.not. flag, 'dropped attribute')
    call MPI_Comm_free(comm, e)
    call check(deleted == large + 5, 'deleted attribute')
    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_IO, value, flag, e)
    call check(flag .and. value == MPI_ANY_SOURCE, 'predefined attribute')
    call MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, key, state, e)
    call MPI_Type_set_attr(MPI_REAL, key, -large, e)
    call MPI_Type_dup(MPI_REAL, datatype, e)
    call MPI_Type_get_attr(datatype, key, value, flag, e)
    call check(flag .and. value == -large, 'attribute of a datatype')
    call MPI_Type_free(datatype, e)
  end subroutine

  subroutine handlers
    integer :: comm, errhandler, code, class
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, e)
    call MPI_Comm_create_errhandler(handler, errhandler, e)
    call MPI_Comm_set_errhandler(comm, errhandler, e)
    call MPI_Send(e, 1, MPI_INTEGER, 99, 0, comm, code)
    call MPI_Error_class(code, class, e)
    call check(class == MPI_ERR_RANK .and. all(handled == [comm, code]), 'error handler')
    call MPI_Send(e, 1, MPI_SUM + 4321, 0, 0, comm, code)
    call MPI_Error_class(code, class, e)
    call check(class == MPI_ERR_TYPE, 'not a datatype')
    call MPI_Comm_free(comm, e)
  end subroutine

  subroutine generalized
    integer(MPI_ADDRESS_KIND), volatile :: state
    integer :: request, status(MPI_STATUS_SIZE), n
    state = 8
    call MPI_Grequest_start(query, release, cancel, state, request, e)
    call MPI_Cancel(request, e)
    call MPI_Grequest_complete(request, e)
    call MPI_Wait(request, status, e)
    call MPI_Get_count(status, MPI_INTEGER, n, e)
    call check(n == 3 .and. status(MPI_TAG) == 9 .and. state == -9, 'generalized request')
  end subroutine

  subroutine datatypes
    real(selected_real_kind(10, 100)) :: x(2)
    integer(MPI_ADDRESS_KIND) :: at(2)
    integer :: datatype, n, size, lengths(3), types(2), got(2)
    call MPI_Type_create_f90_real(10, 100, datatype, e)
    call MPI_Type_size(datatype, n, e)
    call MPI_Sizeof(x, size, e)
    call check(n == 8 .and. size == 8, 'size')
    x = 1.5
    call MPI_Allreduce(MPI_IN_PLACE, x, 2, datatype, MPI_SUM, MPI_COMM_WORLD, e)
    call check(all(nint(x) == 3), 'selected kind')
    call MPI_Type_create_struct(2, [1, 2], [0_MPI_ADDRESS_KIND, 8_MPI_ADDRESS_KIND], [MPI_LOGICAL, MPI_COMPLEX], datatype, e)
    call MPI_Type_get_contents(datatype, 3, 2, 2, lengths, at, types, e)
    call check(all(types == [MPI_LOGICAL, MPI_COMPLEX]) .and. at(2) == 8, 'contents')
    call MPI_Type_free(datatype, e)
    types = MPI_INTEGER
    call MPI_Alltoallw([1, 2] + 10*rank, [1, 1], [0, 4], types, got, [1, 1], [4, 0], types, MPI_COMM_WORLD, e)
    call check(all(got == [11, 1] + rank), 'a datatype for each rank')
  end subroutine

  subroutine topologies
    integer :: comm, dims(2), coords(2), in, out
    logical :: periods(2), weighted
    call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 1], [.false., .true.], .false., comm, e)
    call MPI_Cart_get(comm, 2, dims, periods, coords, e)
    call check(all(periods .eqv. [.false., .true.]) .and. coords(1) == rank, 'logicals')
    call MPI_Comm_free(comm, e)
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [1 - rank], MPI_UNWEIGHTED, 1, [1 - rank], MPI_UNWEIGHTED, &
                                        MPI_INFO_NULL, .false., comm, e)
    call MPI_Dist_graph_neighbors_count(comm, in, out, weighted, e)
    call check(.not. weighted, 'unweighted')
    call MPI_Comm_free(comm, e)
  end subroutine

  subroutine memory
    integer(MPI_ADDRESS_KIND) :: address, base
    character :: pool(1000), unused(8)
    integer :: win, n
    logical :: flag
    call MPI_Win_allocate(8_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, address, win, e)
    call MPI_Win_get_attr(win, MPI_WIN_BASE, base, flag, e)
    call check(flag .and. base == address, 'base of a window')
    call MPI_Win_get_attr(win, MPI_WIN_CREATE_FLAVOR, base, flag, e)
    call check(base == MPI_WIN_FLAVOR_ALLOCATE, 'flavor')
    call MPI_Win_free(win, e)
    unused = 'x'
    call MPI_Buffer_attach(pool, 1000, e)
    call MPI_Buffer_detach(unused, n, e)
    call check(n == 1000 .and. all(unused == 'x'), 'detach')
  end subroutine
end program

include 'check.inc'
