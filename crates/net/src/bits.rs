//! Rows of numbers as bit-packed differences from an earlier row. Poses and inputs travel this way.

use crate::packet::USUAL_PACKET_BYTES;

/// Packs numbers, lowest bit first.
pub struct Packer {
    bytes: Vec<u8>,
    pending: u64,
    filled: u32,
}

pub struct Unpacker<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    filled: u32,
}

impl Default for Packer {
    fn default() -> Self {
        Self { bytes: Vec::with_capacity(USUAL_PACKET_BYTES), pending: 0, filled: 0 }
    }
}

impl Packer {
    /// An exponential Golomb code: a number below `2^order` takes `order + 1` bits, and each doubling two more.
    pub fn number(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        self.bits(0, width - order);
        self.bits(1, 1);
        self.bits(shifted ^ (1 << width), width);
    }

    /// An unchanged column takes one bit. `orders` says how large each column's changes usually are.
    pub fn row<const N: usize>(&mut self, before: &[i32; N], after: &[i32; N], orders: &[u32; N]) {
        for ((before, after), order) in before.iter().zip(after).zip(orders) {
            let change = after.wrapping_sub(*before);
            if change == 0 {
                self.bits(0, 1);
            } else {
                self.bits(1 | u64::from(change < 0) << 1, 2);
                self.number(change.unsigned_abs() - 1, *order);
            }
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.filled.div_ceil(8) as usize]);
        self.bytes
    }

    /// At most 32 at a time.
    fn bits(&mut self, value: u64, count: u32) {
        self.pending |= value << self.filled;
        self.filled += count;
        if self.filled >= u32::BITS {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.filled) = (self.pending >> u32::BITS, self.filled - u32::BITS);
        }
    }
}

/// Each method gives `None` for bytes that no `Packer` made.
impl<'a> Unpacker<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, filled: 0 }
    }

    pub fn number(&mut self, order: u32) -> Option<u32> {
        let mut width = order;
        while self.bits(1)? == 0 {
            width = Some(width + 1).filter(|width| *width <= u32::BITS)?;
        }
        ((self.bits(width)? | 1 << width) - (1 << order)).try_into().ok()
    }

    pub fn row<const N: usize>(&mut self, before: &[i32; N], orders: &[u32; N]) -> Option<[i32; N]> {
        let mut row = *before;
        for (value, order) in row.iter_mut().zip(orders) {
            if self.bits(1)? == 1 {
                let (negative, size) = (self.bits(1)? == 1, self.number(*order)?.wrapping_add(1));
                *value = if negative { value.wrapping_sub_unsigned(size) } else { value.wrapping_add_unsigned(size) };
            }
        }
        Some(row)
    }

    fn bits(&mut self, count: u32) -> Option<u64> {
        while self.filled < count {
            self.pending |= u64::from(*self.bytes.next()?) << self.filled;
            self.filled += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        (self.pending, self.filled) = (self.pending >> count, self.filled - count);
        Some(value)
    }
}
