//! The names of the collectives' algorithms, as settings give them. `None` leaves the choice to the library.

use super::settings::{Form, Value};

macro_rules! algorithms {
    ($($collective:ident: $($algorithm:ident)*;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $collective { $($algorithm),* }

        impl $collective {
            pub const ALL: &[Self] = &[$(Self::$algorithm),*];
        }

        impl Value for Option<$collective> {
            const FORM: Form = Form::Algorithm;

            fn parse(text: &str) -> Result<Self, String> {
                choose(text, $collective::ALL)
            }

            fn show(&self) -> String {
                self.map_or("auto".into(), |algorithm| format!("{algorithm:?}").to_lowercase())
            }
        }
    )*};
}

algorithms! {
    Barrier: Dissemination Flat;
    Bcast: Flat Tree Ring;
    Gather: Flat Tree;
    Allgather: Direct Flat Bruck Ring;
    Alltoall: Direct Bruck;
    Reduce: Flat Tree Halving;
    Allreduce: Flat Doubling Halving;
    ReduceScatter: Direct Scatter;
}

fn choose<T: Copy>(text: &str, all: &[T]) -> Result<Option<T>, String>
where
    Option<T>: Value,
{
    let mut choices = std::iter::once(None).chain(all.iter().copied().map(Some));
    let names: Vec<_> = choices.clone().map(|choice| choice.show()).collect();
    choices
        .find(|choice| choice.show().eq_ignore_ascii_case(text))
        .ok_or_else(|| format!("one of {}", names.join(", ")))
}
