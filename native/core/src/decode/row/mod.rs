//! Decoders compiled from the row type, which write JSON straight into binary rows, with no tree.

mod array;
pub mod cell;
mod column;
mod json_text;
pub mod key_checks;
pub mod key_match;
mod map;
mod object;

pub use column::ColumnDecoder;
pub use object::RowDecoder;

use super::context::DecodeContext;
use crate::Error;
use crate::json::PaddedInput;
use crate::simd::Simd;

/// The decoder of a row, an array or a map.
pub trait ContainerDecoder {
    /// The body of [`Self::decode`].
    fn decode_inline(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        context: &mut DecodeContext,
    ) -> Result<usize, Error>;

    /// Appends the container at `offset`, and returns its end. The decoders are mutually
    /// recursive, so each needs a function of its own.
    #[inline(always)]
    fn decode(
        &mut self,
        simd: impl Simd,
        input: PaddedInput,
        offset: usize,
        context: &mut DecodeContext,
    ) -> Result<usize, Error> {
        simd.run(
            #[inline(always)]
            move || self.decode_inline(simd, input, offset, context),
        )
    }
}
