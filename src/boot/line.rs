//! The lines of PMI-1: `key=value` words, the first of which is `cmd`. Both ends of the protocol read them here.

use std::str::FromStr;

use super::Key;
use crate::base::Result;
use crate::{ensure, error};

/// No honest line is longer: the longest holds a whole environment.
pub const LONGEST: usize = 16 << 20;

/// One line, without its newline. Keys may come in any order, and unknown ones are ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct Line(String);

impl Line {
    pub fn new(bytes: &[u8]) -> Self {
        Self(String::from_utf8_lossy(bytes).trim().into())
    }

    /// Removes the first whole line from what has been read so far.
    pub fn take(buffer: &mut Vec<u8>) -> Result<Option<Self>> {
        let Some(end) = memchr::memchr(b'\n', buffer) else {
            ensure!(buffer.len() <= LONGEST, ERR_OTHER, "a PMI line is longer than {LONGEST} bytes");
            return Ok(None);
        };
        Ok(Some(Self::new(buffer.drain(..=end).as_slice())))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn command(&self) -> &str {
        self.get("cmd").unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.split_ascii_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    /// The value of a key that the line must have.
    pub fn value<T: FromStr>(&self, key: &str) -> Result<T> {
        let value = self.get(key).and_then(|value| value.parse().ok());
        value.ok_or_else(|| error!(ERR_OTHER, "the PMI line `cmd={:.40}` has no valid `{key}`", self.command()))
    }

    /// The value of a key that holds bytes in hexadecimal.
    pub fn bytes(&self, key: &str) -> Result<Vec<u8>> {
        hex::decode(self.value::<String>(key)?)
            .map_err(|cause| error!(ERR_OTHER, "`{key}` in the PMI line `cmd={:.40}`: {cause}", self.command()))
    }

    pub fn key(&self, key: &str) -> Result<Key> {
        let wrong = |_| error!(ERR_OTHER, "`{key}` in the PMI line `cmd={:.40}` is no key", self.command());
        self.bytes(key)?.try_into().map_err(wrong)
    }

    /// A reply without `rc` is a success.
    pub fn succeeded(&self) -> bool {
        self.get("rc").is_none_or(|code| code == "0")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_key_is_matched_whole() {
        let line = Line::new(b"cmd=get_result  rc=0 msg=success keyvalue=no value=a=b \r");
        assert_eq!((line.command(), line.get("value"), line.get("key")), ("get_result", Some("a=b"), None));
        assert!(line.succeeded() && !Line::new(b"cmd=get_result rc=-1").succeeded());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn words_survive_any_split(
            words in prop::collection::btree_map("[a-z_]{1,8}", "[!-~]{0,20}", 1..8),
            step in 1..40usize,
        ) {
            let text = words.iter().map(|(key, value)| format!("{key}={value} ")).collect::<String>() + "\n";
            let (mut buffer, mut lines) = (Vec::new(), Vec::new());
            for piece in text.repeat(2).as_bytes().chunks(step) {
                buffer.extend(piece);
                lines.extend(std::iter::from_fn(|| Line::take(&mut buffer).unwrap()));
            }
            prop_assert_eq!(lines.len(), 2);
            for (key, value) in &words {
                prop_assert_eq!(lines[1].get(key), Some(value.as_str()));
            }
        }

        #[test]
        fn garbage_is_consumed_line_by_line(mut bytes: Vec<u8>) {
            let newlines = bytes.iter().filter(|&&byte| byte == b'\n').count();
            let lines: Vec<_> = std::iter::from_fn(|| Line::take(&mut bytes).unwrap()).collect();
            prop_assert_eq!(lines.len(), newlines);
            prop_assert!(lines.iter().all(|line| line.value::<u32>("no such key").is_err()));
        }
    }
}
