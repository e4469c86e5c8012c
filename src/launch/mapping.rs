//! Which host each rank goes to.

use super::hosts::Slots;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Policy {
    /// Gives every host this many slots, whatever the list says.
    pub per_host: Option<u32>,
    /// Deals ranks to the hosts one at a time, instead of filling each in turn.
    pub cyclic: bool,
}

impl Policy {
    /// The host of each slot, in the order in which ranks take them. With more ranks than slots, it starts again.
    pub fn slots(self, list: &[Slots]) -> Box<dyn Iterator<Item = &str> + '_> {
        if !self.cyclic && self.per_host.is_none() {
            let slots = list.iter().flat_map(|slots| std::iter::repeat_n(&*slots.host, slots.count as usize));
            return Box::new(slots.cycle());
        }
        let hosts = self.totals(list);
        if !self.cyclic {
            return Box::new(hosts.into_iter().flat_map(|(host, count)| std::iter::repeat_n(host, count)).cycle());
        }
        let rounds = hosts.iter().map(|host| host.1).max().unwrap_or(0);
        let round = move |round| hosts.iter().filter(|host| host.1 > round).map(|host| host.0).collect::<Vec<_>>();
        Box::new((0..rounds).flat_map(round).cycle())
    }

    /// How many slots there are.
    pub fn room(self, list: &[Slots]) -> u32 {
        self.totals(list).iter().map(|host| host.1).sum::<usize>().try_into().unwrap_or(u32::MAX)
    }

    /// Each host once, with all its slots.
    fn totals(self, list: &[Slots]) -> Vec<(&str, usize)> {
        let (mut hosts, mut places) = (Vec::new(), std::collections::HashMap::new());
        for slots in list {
            let place = *places.entry(&slots.host).or_insert_with(|| {
                hosts.push((&*slots.host, 0));
                hosts.len() - 1
            });
            hosts[place].1 = self.per_host.map_or(hosts[place].1 + slots.count as usize, |count| count as usize);
        }
        hosts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_fill_or_are_dealt() {
        let list = crate::launch::hosts::parse_list("a:2,b,a,c:2").unwrap();
        let place = |per_host, cyclic| Policy { per_host, cyclic }.slots(&list).take(8).collect::<String>();
        assert_eq!(place(None, false), "aabaccaa");
        assert_eq!(place(None, true), "abcacaab");
        assert_eq!(place(Some(2), false), "aabbccaa");
        assert_eq!(Policy::default().room(&list), 6);
    }
}
