//! Attribute values as C sees them.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;

use crate::base::args;
use crate::ffi::Abi;

kind! { Attribute:
    decode(raw: *mut c_void, _) -> args::Attribute { Ok(args::Attribute::Pointer(raw.cast())) }
    encode(value: args::Attribute, _) -> *mut c_void { Ok(attribute_pointer::<A>(value)) }
}

// They differ in Fortran.
pub use Attribute as OldAttribute;

/// The value as an address-sized integer.
pub fn attribute_number<A: Abi>(value: args::Attribute) -> isize {
    let number = match value {
        args::Attribute::Pointer(address) => return address as isize,
        args::Attribute::Aint(number) => return number,
        args::Attribute::Int(number) => number,
        args::Attribute::Rank(rank) => A::CONSTANTS.encode_rank(rank),
        args::Attribute::ErrorCode(code) => A::CONSTANTS.encode_error(code),
        args::Attribute::Flavor(flavor) => A::CONSTANTS.flavor.encode(flavor),
        args::Attribute::Model(model) => A::CONSTANTS.model.encode(model),
    };
    number as isize
}

/// The program may keep the pointer to a number, so each distinct number is stored once and for good.
pub(super) fn attribute_pointer<A: Abi>(value: args::Attribute) -> *mut c_void {
    static NUMBERS: Mutex<BTreeMap<isize, &isize>> = Mutex::new(BTreeMap::new());
    const { assert!(cfg!(target_endian = "little"), "one word serves as both an int and an MPI_Aint") };

    if let args::Attribute::Pointer(address) = value {
        return address.cast();
    }
    let number = attribute_number::<A>(value);
    let stored = *NUMBERS.lock().expect("a panic aborts").entry(number).or_insert_with(|| Box::leak(Box::new(number)));
    std::ptr::from_ref(stored).cast_mut().cast()
}
