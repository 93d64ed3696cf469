use std::fmt;

/// An upper bound on threads or on queued tasks. A plain number converts into one.
///
/// ```
/// use juc::Limit;
///
/// assert_eq!(Limit::from(8), Limit::AtMost(8));
/// assert!(Limit::AtMost(usize::MAX) < Limit::Unbounded);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Limit {
    /// No more than this many.
    AtMost(usize),
    /// No limit: what Java spells `Integer.MAX_VALUE`.
    Unbounded,
}

impl From<usize> for Limit {
    fn from(most: usize) -> Self {
        Self::AtMost(most)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtMost(most) => most.fmt(f),
            Self::Unbounded => f.pad("unbounded"),
        }
    }
}
