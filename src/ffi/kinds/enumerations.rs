//! Constants whose values differ from one ABI to the next.

use std::ffi::c_int;

use super::numbers::narrow;
use crate::base::{Error, Result, args, mpi};
use crate::ffi::{Family, Name};

macro_rules! enumerations {
    ($($kind:ident: $family:ident, $class:ident;)*) => {$(kind! { $kind:
        decode(raw: c_int, name) -> i32 { member(&A::CONSTANTS.$family, raw, name, mpi::$class) }
        encode(value: i32, _) -> c_int { Ok(A::CONSTANTS.$family.encode(value)) }
    })*};
}

enumerations! {
    Binding: binding, ERR_ARG;
    CallbackSafety: callback_safety, ERR_ARG;
    Combiner: combiner, ERR_ARG;
    Comparison: comparison, ERR_ARG;
    Distribution: distribution, ERR_ARG;
    LockType: lock_type, ERR_LOCKTYPE;
    Order: order, ERR_ARG;
    PvarClass: pvar_class, ERR_ARG;
    Scope: scope, ERR_ARG;
    SourceOrder: source_order, ERR_ARG;
    ThreadLevel: thread_level, ERR_ARG;
    Topology: topology, ERR_ARG;
    TypeClass: type_class, ERR_ARG;
    Verbosity: verbosity, ERR_ARG;
    Whence: whence, ERR_ARG;
}

kind! { SplitType:
    decode(raw: c_int, name) -> i32 {
        if raw == mpi::UNDEFINED { Ok(raw) } else { member(&A::CONSTANTS.split_type, raw, name, mpi::ERR_ARG) }
    }
}

kind! { Assert:
    decode(raw: c_int, name) -> i32 { flags(&A::CONSTANTS.assert, raw, name, mpi::ERR_ASSERT) }
}

kind! { AccessMode:
    decode(raw: c_int, name) -> i32 { flags(&A::CONSTANTS.access_mode, raw, name, mpi::ERR_AMODE) }
    encode(mode: i32, _) -> c_int {
        Ok(A::CONSTANTS.access_mode.0.iter().filter(|flag| mode & flag.neutral != 0).map(|flag| flag.value).sum())
    }
}

kind! { ErrorCode:
    decode(raw: c_int, _) -> i32 { Ok(A::CONSTANTS.decode_error(raw)) }
    encode(code: i32, _) -> c_int { Ok(A::CONSTANTS.encode_error(code)) }
}

kind! { Darg:
    decode(raw: c_int, _) -> Option<i32> { Ok((raw != A::CONSTANTS.distribute_dflt_darg).then_some(raw)) }
}

kind! { Content:
    encode(content: args::Content, name) -> c_int {
        match content {
            args::Content::Int(value) => narrow(value, name),
            args::Content::Order(order) => Ok(A::CONSTANTS.order.encode(order)),
            args::Content::Distribution(distribution) => Ok(A::CONSTANTS.distribution.encode(distribution)),
            args::Content::DefaultDarg => Ok(A::CONSTANTS.distribute_dflt_darg),
        }
    }
}

fn member(family: &Family, raw: c_int, name: Name, class: i32) -> Result<i32> {
    let refuse = || Error::new(class, format_args!("{name} is {raw}, but must be one of {}", family.names()));
    family.decode(raw).ok_or_else(refuse)
}

fn flags(family: &Family, raw: c_int, name: Name, class: i32) -> Result<i32> {
    let present = || family.0.iter().filter(|flag| raw & flag.value != 0);
    if present().map(|flag| flag.value).sum::<c_int>() != raw {
        return Err(Error::new(class, format_args!("{name} is {raw:#x}, but may only combine {}", family.names())));
    }
    Ok(present().map(|flag| flag.neutral).sum())
}
