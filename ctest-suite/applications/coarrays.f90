! Puts, gets, atomics, a lock and a reduction, which OpenCoarrays turns into one-sided and collective MPI.
program coarrays
  use iso_fortran_env, only: atomic_int_kind
  implicit none
  integer :: inbox(100)[*], guarded[*], me, next, wrong, i
  integer(atomic_int_kind) :: counted[*]

  me = this_image()
  next = mod(me, num_images()) + 1
  guarded = 0
  counted = 0
  sync all
  inbox(:)[next] = [(me * i, i = 1, 100)]
  do i = 1, 10
    call atomic_add(counted[1], 1)
    critical
      guarded[1] = guarded[1] + me
    end critical
  end do
  sync all
  wrong = count(inbox(:)[next] /= [(me * i, i = 1, 100)])
  call co_sum(wrong)
  if (me == 1) print '(a, 1x, i0)', 'wrong', wrong, 'counted', counted, 'guarded', guarded
end program
