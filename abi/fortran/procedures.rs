// The Fortran procedures that are not rows of the table. The generator gives them their names.

extern "C" fn duplicate(_: Any, _: Any, _: Any, value: &isize, copy: &mut isize, flag: &mut c_int, ierror: &mut c_int) {
    (*copy, *flag, *ierror) = (*value, 1, 0);
}

extern "C" fn duplicate_integer(_: Any, _: Any, _: Any, value: &i32, copy: &mut i32, flag: &mut i32, ierror: &mut i32) {
    (*copy, *flag, *ierror) = (*value, 1, 0);
}

extern "C" fn copy_nothing(_: Any, _: Any, _: Any, _: Any, _: Any, flag: &mut c_int, ierror: &mut c_int) {
    (*flag, *ierror) = (0, 0);
}

extern "C" fn delete_nothing(_: Any, _: Any, _: Any, _: Any, ierror: &mut c_int) {
    *ierror = 0;
}

/// `MPI_CONVERSION_FN_NULL` is known by its address, and is not for calling.
extern "C" fn convert_nothing(_: Any, _: Any, _: Any, _: Any, _: Any, _: Any, ierror: &mut c_int) {
    *ierror = A::CONSTANTS.encode_error(ferry_mpi::base::mpi::ERR_CONVERSION);
}

/// Its purpose is that the caller's compiler cannot see what it does.
extern "C" fn sync_register(_: Any) {}

extern "C" fn equal(left: &c_int, right: &c_int) -> c_int {
    (left == right).into()
}

extern "C" fn unequal(left: &c_int, right: &c_int) -> c_int {
    (left != right).into()
}

extern "C" fn size_of_element(array: &GnuDescriptor, size: &mut c_int, ierror: Option<&mut c_int>) {
    give_size(array.element as c_int, size, ierror);
}

/// The other libraries' modules have a procedure for each type. A generic function cannot be given an alias.
macro_rules! sizes {
    ($($name:ident = $size:literal),*) => {$(
        #[allow(dead_code)]
        extern "C" fn $name(_: Any, size: &mut c_int, ierror: Option<&mut c_int>) {
            give_size($size, size, ierror);
        }
    )*};
}

sizes!(size_is_1 = 1, size_is_2 = 2, size_is_4 = 4, size_is_8 = 8, size_is_16 = 16, size_is_32 = 32);

fn give_size(bytes: c_int, size: &mut c_int, ierror: Option<&mut c_int>) {
    *size = bytes;
    if let Some(ierror) = ierror {
        *ierror = 0;
    }
}

/// How a polymorphic variable is given a handle or a status.
extern "C" fn copy<const SIZE: usize>(from: &[u8; SIZE], to: &mut [u8; SIZE]) {
    *to = *from;
}

/// An argument that is not used.
type Any = *const c_void;
