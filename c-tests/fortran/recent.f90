! What only our own modules offer.
program recent
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none

  call sessions
  call MPI_Init()
  call large_counts
  call lengths
  call statuses
  call components
  call automatic
  call overloaded
  call MPI_Finalize()
contains
  subroutine sessions
    type(MPI_Session) :: session
    character(len=MPI_MAX_PSET_NAME_LEN) :: name
    integer :: n
    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session)
    n = len(name)
    call MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, n, name)
    call check(name(:6) == 'mpi://' .and. n == len_trim(name), 'process set')
    call MPI_Session_finalize(session)
    call check(session == MPI_SESSION_NULL, 'finalized session')
  end subroutine

  subroutine large_counts
    integer(MPI_COUNT_KIND), parameter :: many = 2_MPI_COUNT_KIND**33, two = 2
    integer(MPI_COUNT_KIND) :: bytes
    type(MPI_Datatype) :: datatype
    integer :: small, sums(2)
    call MPI_Type_contiguous(many, MPI_REAL, datatype)
    call MPI_Type_size(datatype, bytes)
    call PMPI_Type_size(datatype, small)
    call check(bytes == 4*many .and. small == MPI_UNDEFINED, 'large size')
    call MPI_Type_free(datatype)
    call PMPI_Allreduce([1, 2], sums, two, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    call check(all(sums == [2, 4]), 'large count')
  end subroutine

  subroutine lengths
    type(MPI_Info) :: info
    character(len=8) :: value
    integer :: n
    logical :: flag
    call MPI_Info_create_env(info)
    call MPI_Info_set(info, 'key', 'value')
    n = 0
    call MPI_Info_get_string(info, 'key', n, value, flag)
    call check(flag .and. n == 5, 'length alone')
    call MPI_Info_get_string(info, 'key', n, value, flag)
    call check(value == 'value' .and. n == 5, 'exact room')
    n = 2
    call MPI_Info_get_string(info, 'key', n, value, flag)
    call check(value == 'va' .and. n == 5, 'too little room')
    call MPI_Info_get_string(info, 'other', n, value, flag)
    call check(.not. flag .and. n == 5, 'missing key')
    call MPI_Info_free(info)
  end subroutine

  subroutine statuses
    type(MPI_Status) :: status, back
    integer :: array(MPI_STATUS_SIZE), n
    call MPI_Sendrecv(1, 1, MPI_INTEGER, 0, 4, n, 1, MPI_INTEGER, 0, 4, MPI_COMM_SELF, status)
    call MPI_Status_f082f(status, array)
    call MPI_Status_f2f08(array, back)
    call MPI_Get_count(back, MPI_BYTE, n)
    call check(array(MPI_TAG) == 4 .and. back%MPI_TAG == 4 .and. n == 4, 'status conversions')
  end subroutine

  subroutine components
    type particle
      integer :: id
      character(len=3) :: kind
    end type
    type(particle), asynchronous, target :: particles(4)
    integer, pointer :: ids(:)
    type(MPI_Request) :: requests(2)
    particles = particle(0, 'ion')
    ids => particles(3:)%id
    call MPI_Irecv(particles(:2)%id, 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(1))
    call PMPI_Irecv(ids, 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF, requests(2))
    call MPI_Send([1, 2], 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
    call MPI_Send([3, 4], 2, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    call check(all(particles%id == [1, 2, 3, 4]) .and. all(particles%kind == 'ion'), 'components')
    call check(all(requests == MPI_REQUEST_NULL), 'elemental operator')
    call assumed_size([1, 0, 2, 0, 3, 0, 4, 0])
  end subroutine

  subroutine assumed_size(array)
    integer :: array(2, *)
    integer :: words(8)
    type(MPI_Request) :: request
    call MPI_Isend(array, 32, MPI_BYTE, 0, 0, MPI_COMM_SELF, request)
    call MPI_Recv(words, 32, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call check(all(words(::2) == [1, 2, 3, 4]), 'assumed size')
  end subroutine

  subroutine automatic
    type(c_ptr) :: detached
    integer :: n
    call MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0)
    call MPI_Bsend(5, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
    call MPI_Recv(n, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    call MPI_Buffer_detach(detached, n)
    call check(c_associated(detached, c_loc(MPI_BUFFER_AUTOMATIC)), 'automatic buffer')
  end subroutine
end program

subroutine overloaded
  use, intrinsic :: iso_c_binding
  use mpi
  implicit none
  type(c_ptr) :: allocated
  integer, pointer :: values(:)
  integer :: e
  call MPI_Alloc_mem(40_MPI_ADDRESS_KIND, MPI_INFO_NULL, allocated, e)
  call c_f_pointer(allocated, values, [10])
  values = 1
  call PMPI_Free_mem(values, e)
  call check(e == MPI_SUCCESS .and. MPI_Comm(MPI_COMM_SELF) /= MPI_Comm(MPI_COMM_WORLD), 'the mpi module')
end subroutine

include 'check.inc'
