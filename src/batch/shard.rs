//! Splits a corpus among independent runs.

use std::fmt;
use std::str::FromStr;

/// Every `count`th module. Shard 0 and shard `count` are the same, so that a job array may
/// count from either 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    pub fn holds(self, index: usize) -> bool {
        (index + 1) % self.count == self.number % self.count
    }
}

impl fmt::Display for Shard {
    /// Counts from 1.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", if self.number == 0 { self.count } else { self.number }, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        (text.split_once('/').and_then(parse))
            .filter(|shard| shard.count > 0 && shard.number <= shard.count)
            .ok_or("expected I/N with I at most N, such as 3/8")
    }
}
