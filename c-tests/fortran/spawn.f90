! Commands and their arguments, which are arrays of padded strings. Each child reports its own.
program spawn
  use mpi_f08
  implicit none
  type(MPI_Comm) :: parent, children
  character(len=1000) :: commands(2)
  character(len=12) :: matrix(2, 3), word
  character(len=40) :: report
  integer :: codes(2), i

  call MPI_Init()
  call MPI_Comm_get_parent(parent)
  if (parent /= MPI_COMM_NULL) then
    report = ''
    do i = 1, command_argument_count()
      call get_command_argument(i, word)
      report = trim(report)//'<'//trim(word)//'>'
    end do
    call MPI_Send(report, len(report), MPI_CHARACTER, 0, 0, parent)
    call MPI_Comm_disconnect(parent)
  else
    call get_command_argument(0, commands(1))
    commands(2) = commands(1)
    matrix = ''
    matrix(1, :2) = [' one     ', 'two words']
    matrix(2, 1) = 'three'
    call MPI_Comm_spawn(commands(1), MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, children, MPI_ERRCODES_IGNORE)
    call expect([' '])
    call MPI_Comm_spawn(commands(1), matrix(1, :), 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, children, codes)
    call expect(['<one><two words>'])
    codes = -1
    call MPI_Comm_spawn_multiple(2, commands, matrix, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], 0, MPI_COMM_SELF, children, codes)
    call expect(['<one><two words>', '<three>         '])
    call check(all(codes == MPI_SUCCESS), 'error codes')
    call MPI_Comm_spawn_multiple(1, commands, MPI_ARGVS_NULL, [1], [MPI_INFO_NULL], 0, MPI_COMM_SELF, children, codes)
    call expect([' '])
  end if
  call MPI_Finalize()
contains
  subroutine expect(reports)
    character(len=*) :: reports(:)
    do i = 1, size(reports)
      call MPI_Recv(report, len(report), MPI_CHARACTER, i - 1, 0, children, MPI_STATUS_IGNORE)
      call check(report == reports(i), report)
    end do
    call MPI_Comm_disconnect(children)
  end subroutine
end program

include 'check.inc'
