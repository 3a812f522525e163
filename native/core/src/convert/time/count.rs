//! Times that Debezium writes as a count of days or of fractions of a second.

use std::ops::Range;

use super::producer::SourceTime;
use super::{FOUR_DIGIT_YEARS, MILLIS_PER_DAY, Unit, make_date_slot};
use crate::ErrorKind;
use crate::binary_row::Timestamp;
use crate::convert::encoding::Encoding;

/// Postgres's JDBC driver has the two ends for its infinities. Some modes use those of `i64`.
const FINITE_COUNTS: Range<i64> = -9_223_372_036_832_399_999..9_223_372_036_825_200_000;
const FINITE_DAYS: Range<i64> = -2_147_472_690..2_146_033_979;
/// Milliseconds between 19 months and 231 years from the epoch.
const PLAUSIBLE_MILLIS: Range<u64> = 50_000_000_000..7_300_000_000_000;
/// 0001-01-01, 1000-01-01, and the start and the last second of 9999-12-31, in seconds.
const SENTINEL_SECONDS: [i64; 4] =
    [-62_135_596_800, -30_610_224_000, 253_402_214_400, 253_402_300_799];

/// The timestamp of a count that is certain to be one.
#[inline(always)]
pub fn to_timestamp(count: i64, unit: Unit, is_guessed: bool) -> Option<Timestamp> {
    let is_certain = FINITE_COUNTS.contains(&count) && !(is_guessed && may_be_coarser(count, unit));
    unit.to_timestamp(count).filter(|_| is_certain)
}

/// The inverse of [`to_timestamp`]. Digits finer than `unit` are dropped.
#[inline(always)]
pub fn from_timestamp(time: Timestamp, unit: Unit) -> Result<i64, ErrorKind> {
    let (first_day, last_day) = FOUR_DIGIT_YEARS.into_inner();
    if !(first_day * MILLIS_PER_DAY..(last_day + 1) * MILLIS_PER_DAY).contains(&time.millis) {
        return Err(ErrorKind::UnsupportedTime);
    }
    let fraction = match unit {
        Unit::Millis => return Ok(time.millis),
        Unit::Micros => time.nanos_of_milli / 1000,
        Unit::Nanos => time.nanos_of_milli,
    };
    let count = from_duration(time.millis, unit)?.checked_add(fraction.into());
    count.filter(|count| FINITE_COUNTS.contains(count)).ok_or(ErrorKind::CountOverflow)
}

#[inline(always)]
pub fn from_time_of_day(millis: i64, unit: Unit) -> Result<i64, ErrorKind> {
    if !(0..MILLIS_PER_DAY).contains(&millis) {
        return Err(ErrorKind::UnsupportedTime);
    }
    from_duration(millis, unit)
}

#[inline(always)]
pub fn from_duration(millis: i64, unit: Unit) -> Result<i64, ErrorKind> {
    millis.checked_mul(unit.get_count_per_milli()).ok_or(ErrorKind::CountOverflow)
}

/// Whether a count that lands near the epoch is a plausible date in a coarser unit.
#[inline(always)]
fn may_be_coarser(count: i64, unit: Unit) -> bool {
    let is_plausible = |millis: i64| {
        PLAUSIBLE_MILLIS.contains(&millis.unsigned_abs())
            || millis.unsigned_abs() < 1 << 48 && SENTINEL_SECONDS.contains(&(millis / 1000))
    };
    match unit {
        Unit::Millis => false,
        Unit::Micros => is_plausible(count),
        Unit::Nanos => is_plausible(count) || is_plausible(count / 1000),
    }
}

pub fn parse(count: i64, encoding: &Encoding) -> Result<SourceTime, ErrorKind> {
    let per_day = |unit: Unit| MILLIS_PER_DAY * unit.get_count_per_milli();
    let as_duration = |unit: Unit| SourceTime::Duration(i128::from(count) * unit.get_nanos(), None);
    let wall_clock = match *encoding {
        Encoding::DaysOrTimestamp(unit) if count % per_day(unit) == 0 => unit.to_timestamp(count),
        Encoding::Days | Encoding::DaysOrTimestamp(_) => {
            if !FINITE_DAYS.contains(&count) && i32::try_from(count).is_ok() {
                return Ok(SourceTime::Infinite { negative: count < 0 });
            }
            make_date_slot(count).ok_or(ErrorKind::TimeOutOfRange)?;
            return Ok(SourceTime::Date(count));
        }
        Encoding::Time(unit) | Encoding::Duration(unit) => return Ok(as_duration(unit)),
        Encoding::GuessedTime { declared: Some(unit), .. } if count < per_day(unit) => {
            return Ok(as_duration(unit));
        }
        // A time in the first 86 seconds, with a fraction, is more likely in a coarser unit.
        Encoding::GuessedTime { unit, .. } => {
            let is_certain = !(0..per_day(unit) / 1000).contains(&count)
                || count % (1000 * unit.get_count_per_milli()) == 0;
            return is_certain.then(|| as_duration(unit)).ok_or(ErrorKind::TimeUnitAmbiguous);
        }
        Encoding::Timestamp(_) | Encoding::GuessedTimestamp(_) | Encoding::Unknown
            if !FINITE_COUNTS.contains(&count) =>
        {
            return Ok(SourceTime::Infinite { negative: count < 0 });
        }
        Encoding::GuessedTimestamp(unit) if may_be_coarser(count, unit) => {
            return Err(ErrorKind::TimestampUnitTooFine);
        }
        Encoding::Timestamp(unit) | Encoding::GuessedTimestamp(unit) => unit.to_timestamp(count),
        Encoding::Unknown | Encoding::IsoWallClock => return Err(ErrorKind::TimeUnitUnknown),
        _ => return Err(ErrorKind::NotATime),
    };
    Ok(SourceTime::Timestamp(wall_clock.ok_or(ErrorKind::TimeOutOfRange)?, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guessed_unit_is_refused_where_a_coarser_one_is_plausible() {
        let millis = 1_710_498_030_000;
        for count in [millis, -millis, 253_402_300_799_000] {
            assert!(to_timestamp(count, Unit::Micros, true).is_none());
            assert!(to_timestamp(count, Unit::Micros, false).is_some());
        }
        assert!(to_timestamp(1000 * millis, Unit::Nanos, true).is_none());
        for count in [0, 1_000_000, 1000 * millis] {
            assert!(to_timestamp(count, Unit::Micros, true).is_some());
        }
    }
}
