//! Info objects: keys with values, in the order in which the keys were first set.

use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Info(Vec<(String, String)>);

impl Info {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find_map(|(known, value)| (known == key).then_some(value))
    }

    /// A hint that is `true` or `false`. Like any hint, one that cannot be read counts as absent.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.trim().to_lowercase().parse().ok()
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.trim().parse().ok()
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((key.into(), value.to_string())),
        }
    }

    /// Says whether the key was there.
    pub fn delete(&mut self, key: &str) -> bool {
        self.0.iter().position(|(known, _)| known == key).map(|index| self.0.remove(index)).is_some()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

impl<K: AsRef<str>, V: ToString> Extend<(K, V)> for Info {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.set(key.as_ref(), value));
    }
}

impl<K: AsRef<str>, V: ToString> FromIterator<(K, V)> for Info {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut info = Self::default();
        info.extend(entries);
        info
    }
}
