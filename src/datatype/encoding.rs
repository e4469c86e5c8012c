//! Layouts as bytes, so that one process can tell another where data goes.
//!
//! The form is little-endian 64-bit words: a displacement, a tag, and what the tag calls for. Decoding trusts none of it.

use std::ops::Range;
use std::rc::Rc;

use super::layout::{Layout, Shape};
use crate::base::Result;
use crate::error;

const RUN: isize = 0;
const REPEAT: isize = 1;
const INDEXED: isize = 2;
const LIST: isize = 3;

/// Keeps the recursion of the decoder and of the pack cursor within a thread's stack.
const DEEPEST: usize = 1024;

impl Layout {
    /// Appends the encoded form.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let mut put = |words: &[isize]| out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        match self.shape.as_deref() {
            None => put(&[self.at, RUN, self.size as isize]),
            Some(Shape::Repeat { count, stride, item }) => {
                put(&[self.at, REPEAT, *count as isize, *stride]);
                item.encode(out);
            }
            Some(Shape::Indexed { displacements, item }) => {
                put(&[self.at, INDEXED, displacements.len() as isize]);
                put(displacements);
                item.encode(out);
            }
            Some(Shape::List(parts)) => {
                put(&[self.at, LIST, parts.len() as isize]);
                parts.iter().for_each(|(_, part)| part.encode(out));
            }
        }
    }

    /// Takes a layout off the front of `bytes`. The range holds the displacements of all its bytes.
    pub fn decode(bytes: &mut &[u8]) -> Result<(Self, Range<isize>)> {
        decode(bytes, 0).ok_or_else(|| {
            error!(ERR_INTERN, "a peer's description of a datatype is malformed or nested over {DEEPEST} deep")
        })
    }
}

fn decode(bytes: &mut &[u8], depth: usize) -> Option<(Layout, Range<isize>)> {
    let at = word(bytes).filter(|_| depth <= DEEPEST)?;
    let (tag, count) = (word(bytes)?, word(bytes).filter(|&count| count >= 0)?);
    let inner = |bytes: &mut &[u8]| decode(bytes, depth + 1).filter(|(inner, _)| inner.size > 0);
    let item = |bytes: &mut &[u8], first: isize, last: isize| {
        let (item, span) = inner(bytes).filter(|(item, _)| item.at == 0)?;
        let span = span.start.checked_add(first)?..span.end.checked_add(last)?;
        Some((count.checked_mul(item.size as isize)?, span, item))
    };
    let (size, span, shape) = match tag {
        RUN => (count, 0..count, None),
        _ if count == 0 => return None,
        REPEAT => {
            let stride = word(bytes)?;
            let last = stride.checked_mul(count - 1)?;
            let (size, span, item) = item(bytes, last.min(0), last.max(0))?;
            (size, span, Some(Shape::Repeat { count: count as usize, stride, item }))
        }
        INDEXED => {
            let displacements = (0..count).map(|_| word(bytes)).collect::<Option<Vec<_>>>()?;
            let (size, span, item) = item(bytes, *displacements.iter().min()?, *displacements.iter().max()?)?;
            (size, span, Some(Shape::Indexed { displacements, item }))
        }
        LIST => {
            let (mut parts, mut size, mut low, mut high) = (Vec::new(), 0isize, isize::MAX, isize::MIN);
            for _ in 0..count {
                let (part, span) = inner(bytes)?;
                let start = size as usize;
                (size, low, high) = (size.checked_add_unsigned(part.size)?, low.min(span.start), high.max(span.end));
                parts.push((start, part));
            }
            (size, low..high, Some(Shape::List(parts)))
        }
        _ => return None,
    };
    let span = span.start.checked_add(at)?..span.end.checked_add(at)?;
    Some((Layout { at, size: size as usize, shape: shape.map(Rc::new) }, span))
}

fn word(bytes: &mut &[u8]) -> Option<isize> {
    let (word, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(isize::from_le_bytes(*word))
}
