! Each program ends by including this, in fixed or free form.
      subroutine check(condition, what)
      logical condition
      character(len=*) what
      if (condition) return
      write (0, *) 'failed: ', what
      error stop 1
      end
