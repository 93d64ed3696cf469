//! How large a scenario may be. `docs/scenarios.md` states each limit.

use std::time::Duration;

pub const FILE_MIB: usize = 1;
pub const FILE_BYTES: usize = FILE_MIB << 20;
pub const THREADS: usize = 1_000;
pub const STEPS_IN_LIST: usize = 10_000;
pub const COPIES_IN_STEP: usize = 1_000_000;
pub const PLANNED_INSTANCES: usize = 10_000_000;
pub const ARRAY_CAPACITY: usize = 1_000_000;
pub const YEARS: u64 = 100;
/// In years of 365.25 days, as `100y` is.
pub const DURATION: Duration = Duration::from_secs(YEARS * 31_557_600);
