//! NEON, which every aarch64 CPU has.

use std::arch::aarch64::{
    uint8x16_t, vandq_u8, vceqq_u8, veorq_u8, vgetq_lane_u32, vminq_u8, vorrq_u8, vpaddq_u8,
    vreinterpretq_u32_u8,
};
use std::mem::transmute;

use super::{Block, Simd};

#[derive(Clone, Copy)]
pub struct Neon;

macro_rules! lanewise {
    ($($name:ident: $neon:ident;)*) => {
        $(#[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: NEON is part of aarch64.
            unsafe { [$neon(a[0], b[0]), $neon(a[1], b[1])] }
        })*
    };
}

impl Simd for Neon {
    type Vector = [uint8x16_t; 2];

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, block: &Block) -> Self::Vector {
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        unsafe { transmute(*block) }
    }

    #[inline(always)]
    fn mask(self, [low, high]: Self::Vector) -> u32 {
        // Each lane keeps its own bit, and three pairwise sums gather eight lanes into a byte.
        let [bits, _] = self.load(&std::array::from_fn(|lane| 1 << (lane % 8)));
        // SAFETY: NEON is part of aarch64.
        unsafe {
            let pairs = vpaddq_u8(vandq_u8(low, bits), vandq_u8(high, bits));
            let quads = vpaddq_u8(pairs, pairs);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(quads, quads)))
        }
    }

    lanewise! {
        equal: vceqq_u8;
        min: vminq_u8;
        or: vorrq_u8;
        xor: veorq_u8;
    }
}
