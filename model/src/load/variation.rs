//! Reading `core=4..64`.

use crate::Scenario;
use crate::trace::time;
use std::error::Error;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A range that gives no step is cut into at most this many values.
const USUAL_VALUES: u128 = 16;

const MOST_VALUES: usize = 256;

/// A key of `[pool]`, and the values to try for it.
///
/// ```
/// use juc_model::load::Variation;
///
/// let values = |text: &str| text.parse::<Variation>().unwrap().values;
/// assert_eq!(values("core=1..4"), ["1", "2", "3", "4"]);
/// assert_eq!(values("core=4..64").len(), 16);
/// assert_eq!(values("keep-alive=1s..6s:2s"), ["1s", "3s", "5s", "6s"]);
/// assert_eq!(values("reject=abort,caller-runs"), ["abort", "caller-runs"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The key.
    pub key: String,
    /// The values, as a scenario would spell them. Both ends of a range are among them.
    pub values: Vec<String>,
}

/// Why a text is not a [`Variation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariationError {
    /// It has no key, no `=` or no value.
    Shape,
    /// The ends and the step of this range are not all whole numbers, nor all durations.
    Range(String),
    /// This range ends before it begins, or has a step of 0.
    NoWayUp(String),
    /// It has more than 256 values.
    TooManyValues,
}

impl FromStr for Variation {
    type Err = VariationError;

    fn from_str(text: &str) -> Result<Self, VariationError> {
        let (key, list) = text.split_once('=').ok_or(VariationError::Shape)?;
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            if item.is_empty() || key.trim().is_empty() {
                return Err(VariationError::Shape);
            }
            values.extend(if item.contains("..") { range(item)? } else { vec![item.to_owned()] });
            if values.len() > MOST_VALUES {
                return Err(VariationError::TooManyValues);
            }
        }
        Ok(Self { key: key.trim().to_owned(), values })
    }
}

fn range(text: &str) -> Result<Vec<String>, VariationError> {
    let (ends, step) = text.split_once(':').map_or((text, None), |(ends, it)| (ends, Some(it)));
    let (first, last) = ends.split_once("..=").or(ends.split_once("..")).unwrap_or_default();
    let read_all = |read: fn(&str) -> Option<u128>| {
        let read = |word: &str| read(&word.trim().replace('_', ""));
        let step = step.map_or(Some(None), |step| read(step).map(Some))?;
        Some((read(first)?, read(last)?, step))
    };
    let numbers = read_all(|word| word.parse::<u64>().ok().map(u128::from));
    let (first, last, step) = numbers
        .or_else(|| read_all(|word| Some(Scenario::duration(word)?.as_nanos())))
        .ok_or_else(|| VariationError::Range(text.to_owned()))?;
    if last < first || step == Some(0) {
        return Err(VariationError::NoWayUp(text.to_owned()));
    }
    let step = step.unwrap_or((last - first).div_ceil(USUAL_VALUES - 1).max(1));
    let below_last = (0..).map(|count| first + count * step).take_while(|&value| value < last);
    let spell = |value: u128| match numbers {
        Some(_) => value.to_string(),
        None => time(Duration::from_nanos_u128(value)),
    };
    Ok(below_last.take(MOST_VALUES).chain([last]).map(spell).collect())
}

impl fmt::Display for VariationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape => f.write_str(
                "write a key of [pool] and its values, as in core=4..64, core=4..64:2 or core=4,8,16",
            ),
            Self::Range(range) => {
                write!(f, "`{range}` is not a range of whole numbers or of durations")
            }
            Self::NoWayUp(range) => write!(f, "`{range}` must go up, by a step above 0"),
            Self::TooManyValues => write!(f, "it has more than the limit of {MOST_VALUES} values"),
        }
    }
}

impl Error for VariationError {}
