//! The times in a producer's envelope.

use std::cell::Cell;
use std::time::{SystemTime, UNIX_EPOCH};

use super::representation::put_between_quotes;
use crate::binary_row::Timestamp;
use crate::convert::integer;
use crate::convert::time::format::write_micro_timestamp;
use crate::dialect::MetadataFormat;
use crate::simd::{Block, Simd};
use crate::{Buffer, ErrorKind};

#[inline(always)]
pub fn read_clock_millis() -> i64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |elapsed| 1000 * elapsed.as_secs() as i64 + i64::from(elapsed.subsec_millis()))
}

/// Writes one of an envelope's times.
pub struct TimeWriter {
    format: MetadataFormat,
    /// The clock's last value, its text and the text's length. Many rows share a millisecond.
    last_clock: Cell<Option<(i64, Block, usize)>>,
}

impl TimeWriter {
    pub fn new(format: MetadataFormat) -> Self {
        Self { format, last_clock: Cell::new(None) }
    }

    #[inline(always)]
    pub fn write_clock(
        &self,
        simd: impl Simd,
        millis: i64,
        out: &mut Buffer,
    ) -> Result<(), ErrorKind> {
        if let Some((_, text, length)) = self.last_clock.get().filter(|last| last.0 == millis) {
            out.put_prefix(&text, length);
            return Ok(());
        }
        let start = out.len();
        self.write(simd, Timestamp::from_millis(millis), out)?;
        // No format has more bytes than a block.
        self.last_clock.set(Some((millis, out.load(start), out.len() - start)));
        Ok(())
    }

    pub fn write(
        &self,
        simd: impl Simd,
        time: Timestamp,
        out: &mut Buffer,
    ) -> Result<(), ErrorKind> {
        simd.run(
            #[inline(always)]
            || {
                let count = match self.format {
                    MetadataFormat::GoldenGateTime(separator) => {
                        return put_between_quotes(b"\"", out, |out| {
                            write_micro_timestamp(time, separator, out)
                        });
                    }
                    MetadataFormat::Epoch(unit_millis) => time.millis.div_euclid(unit_millis),
                    _ => time.millis,
                };
                integer::write(simd, count, out);
                Ok(())
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Baseline;
    use crate::testing::capture;

    #[test]
    fn the_text_follows_the_clock() {
        let writer = TimeWriter::new(MetadataFormat::GoldenGateTime(b' '));
        let texts =
            [1, 1, 2].map(|millis| capture(|out| writer.write_clock(Baseline, millis, out)));
        assert_eq!(texts, [1, 1, 2].map(|millis| format!("'1970-01-01 00:00:00.00{millis}000'")));
    }
}
