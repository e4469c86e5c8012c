//! The kernels against one element at a time, and against values worked out from the formats.
#![allow(unsafe_code)]

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use super::*;
use crate::datatype;

fn apply(kernel: &'static Kernel, left: &[u8], right: &[u8]) -> Vec<u8> {
    let mut out = right.to_vec();
    let inout = out.as_mut_ptr();
    // SAFETY: the arrays are equally long.
    unsafe { (kernel.apply)(left.as_ptr(), inout, inout, left.len() / kernel.element) };
    out
}

fn reduce<T: Pod>(op: Handle<kind::Op>, datatype: Handle<kind::Datatype>, left: T, right: T) -> T {
    let kernel = Op::of(op).one_sided_kernel(&Datatype::of(datatype)).unwrap();
    pod_read_unaligned(&apply(kernel, bytes_of(&left), bytes_of(&right)))
}

#[test]
fn an_elements_bits_do_not_depend_on_its_place() {
    // These bytes make many NaNs, infinities, subnormals and zeros of both signs.
    let mut state = 1u32;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        [0, 0, 0x80, 0xff, 0xff, 0x7f, 0xf8, (state >> 16) as u8][state as usize >> 29]
    });
    let noise: Vec<u8> = noise.take(8192).collect();
    for (_, datatype) in datatype::predefined() {
        for (_, op) in predefined() {
            let (native, packed) = (op.kernel(&datatype).ok(), op.one_sided_kernel(&datatype).ok());
            assert!(native.is_none_or(|kernel| kernel.element as isize == datatype.extent()));
            assert!(packed.is_none_or(|kernel| kernel.element == datatype.size()));
            for kernel in native.into_iter().chain(packed) {
                let len = 4000 / kernel.element * kernel.element;
                let (left, right) = (&noise[1..][..len], &noise[4099..][..len]);
                let pairs = left.chunks(kernel.element).zip(right.chunks(kernel.element));
                let singly: Vec<u8> = pairs.flat_map(|(left, right)| apply(kernel, left, right)).collect();
                assert!(apply(kernel, left, right) == singly, "{op} on {datatype}");
            }
        }
    }
}

#[test]
fn nans_are_kept_and_ties_are_settled() {
    let (first, second) = (0x7ff8_0000_0000_07a2u64, 0xfff8_0000_0000_0001u64);
    for op in [mpi::SUM, mpi::PROD, mpi::MIN, mpi::MAX] {
        assert_eq!(reduce(op, mpi::DOUBLE, first, second), first);
        assert_eq!(reduce(op, mpi::DOUBLE, 1f64.to_bits(), second), second);
    }
    assert_eq!(reduce(mpi::MAXLOC, mpi::TWO_INT, [4, 9], [4, 2]), [4, 2]);
    assert_eq!(reduce(mpi::MINLOC, mpi::TWO_INT, [4, 2], [4, 9]), [4, 2]);
    assert_eq!(reduce(mpi::REPLACE, mpi::INT, 1, 2), 1);
    assert_eq!(reduce(mpi::NO_OP, mpi::INT, 1, 2), 2);
}

#[test]
fn the_rare_formats_round_to_nearest_even() {
    let quad = |exponent: i32, fraction: u128| ((16383 + exponent) as u128) << 112 | fraction;
    assert_eq!(reduce(mpi::SUM, mpi::REAL16, quad(0, 0), quad(-112, 0)), quad(0, 1));
    assert_eq!(reduce(mpi::SUM, mpi::REAL16, quad(0, 0), quad(-113, 0)), quad(0, 0));
    assert_eq!(reduce(mpi::SUM, mpi::REAL16, quad(0, 1), quad(-113, 0)), quad(0, 2));
    assert_eq!(reduce(mpi::PROD, mpi::REAL16, quad(0, 1), quad(3, 1)), quad(3, 2));
    assert_eq!(reduce(mpi::MAX, mpi::REAL16, quad(9, 0) | 1 << 127, quad(0, 0)), quad(0, 0));
    // (1 + 2i)(3 + 4i) = -5 + 10i
    assert_eq!(reduce(mpi::PROD, mpi::COMPLEX4, [0x3c00u16, 0x4000], [0x4200, 0x4400]), [0xc500, 0x4900]);
    assert_eq!(reduce(mpi::SUM, mpi::INTEGER16, i128::MAX, 1), i128::MIN);
}
