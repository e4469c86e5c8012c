//! The parameter kinds of the table, each with the checks that need only its own argument. `abi/README.md` lists them.

/// Declares a kind with the directions that it has. `A` names the ABI, and `R` any integer or pointer type.
macro_rules! kind {
    ($(#[$doc:meta])* $kind:ident: $($direction:ident$(<$word:ident>)?($($params:tt)*) -> $value:ty $body:block)*) => {
        $(#[$doc])*
        pub struct $kind;
        $(kind!(@$direction $kind [$($word)?] ($($params)*) $value $body);)*
    };
    (@decode $kind:ident [$($word:ident)?] ($raw:tt: $type:ty, $name:tt) $value:ty $body:block) => {
        impl<A: $crate::ffi::Abi $(, $word: $crate::ffi::Word)?> $crate::ffi::Decode<A, $type> for $kind {
            type Value = $value;

            #[inline]
            unsafe fn decode($raw: $type, $name: $crate::ffi::Name) -> $crate::base::Result<$value> $body
        }
    };
    (@encode $kind:ident [$($word:ident)?] ($value:tt: $type:ty, $name:tt) $raw:ty $body:block) => {
        impl<A: $crate::ffi::Abi $(, $word: $crate::ffi::Word)?> $crate::ffi::Encode<A, $raw> for $kind {
            type Value = $type;

            #[inline]
            fn encode($value: $type, $name: $crate::ffi::Name) -> $crate::base::Result<$raw> $body
        }
    };
}
pub(super) use kind;

mod addresses;
mod attributes;
mod callbacks;
mod enumerations;
mod handles;
mod numbers;
mod status;
mod strings;

pub use addresses::*;
pub use attributes::*;
pub(super) use callbacks::function;
pub use callbacks::*;
pub use enumerations::*;
pub use handles::*;
pub use numbers::*;
pub use status::*;
pub use strings::*;
