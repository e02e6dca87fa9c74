//! The named parts of a tuning: hunters, dashes, attacks and skills. Files know them by name, and states by id.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Serialize, Serializer};

use super::declare::{Key, Tunable};
use crate::file::{Flaw, find_name};

/// A part's place among those of its kind. It stays the same for as long as a match has the part.
pub type PartId = u8;

pub(super) type Ids = BTreeMap<String, PartId>;

const MAX_PARTS: usize = 64;

/// The parts of one kind. They start out in the order of their names, and a live change may leave gaps.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, T>")]
pub struct Parts<T>(Vec<Option<(String, T)>>);

impl<T> Parts<T> {
    pub(super) fn none() -> Self {
        Self(Vec::new())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().flatten().map(|(name, _)| name.as_str())
    }

    /// Finds a part by its name, in any letter case.
    pub fn find(&self, name: &str) -> Result<PartId, String> {
        find_name(name, self.names()).map(|place| self.iter().nth(place).map_or(0, |(id, _)| id))
    }

    pub fn name(&self, id: PartId) -> &str {
        &self.entry(id).0
    }

    pub fn get(&self, id: PartId) -> Option<&T> {
        self.0.get(usize::from(id))?.as_ref().map(|(_, part)| part)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PartId, &T)> {
        (0..).zip(&self.0).filter_map(|(id, slot)| slot.as_ref().map(|(_, part)| (id, part)))
    }

    pub(super) fn named_mut(&mut self) -> impl Iterator<Item = (&String, &mut T)> {
        self.0.iter_mut().flatten().map(|(name, part)| (&*name, part))
    }

    pub(super) fn ids(&self) -> Ids {
        self.iter().map(|(id, _)| (self.name(id).to_owned(), id)).collect()
    }

    /// Gives each part the id that `ids` has for it, or else the lowest that is free.
    pub(super) fn renumber(&mut self, ids: Option<&Ids>) {
        let parts: Vec<(String, T)> = std::mem::take(&mut self.0).into_iter().flatten().collect();
        self.0.resize_with(MAX_PARTS, || None);
        let mut newcomers = Vec::new();
        for part in parts {
            match ids.and_then(|ids| self.0.get_mut(usize::from(*ids.get(&part.0)?))) {
                Some(slot @ None) => *slot = Some(part),
                _ => newcomers.push(part),
            }
        }
        self.0.iter_mut().filter(|slot| slot.is_none()).zip(newcomers).for_each(|(slot, part)| *slot = Some(part));
        while self.0.pop_if(|slot| slot.is_none()).is_some() {}
    }

    /// What a client is shown of the past can name a part that has just been removed. The first stands in for it.
    fn entry(&self, id: PartId) -> &(String, T) {
        let own = self.0.get(usize::from(id)).and_then(Option::as_ref);
        own.or_else(|| self.0.iter().flatten().next()).expect("a tuning has a part of each kind")
    }
}

impl<T> Index<PartId> for Parts<T> {
    type Output = T;

    fn index(&self, id: PartId) -> &T {
        &self.entry(id).1
    }
}

impl<T> TryFrom<BTreeMap<String, T>> for Parts<T> {
    type Error = String;

    fn try_from(map: BTreeMap<String, T>) -> Result<Self, String> {
        if !(1..=MAX_PARTS).contains(&map.len()) {
            return Err(format!("{} entries of one kind; there must be from 1 to {MAX_PARTS}", map.len()));
        }
        Ok(Self(map.into_iter().map(Some).collect()))
    }
}

impl<T: Serialize> Serialize for Parts<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().flatten().map(|(name, part)| (name, part)))
    }
}

impl<T: Tunable> Tunable for Parts<T> {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        for (name, part) in self.0.iter().flatten() {
            part.list(key.child(name), keys);
        }
    }
}

/// Names another part. An empty name means none, so an overlay can take a part away.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Part {
    name: String,
    #[serde(skip)]
    id: Option<PartId>,
}

impl Tunable for Part {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        keys.push(Key { names_part: true, ..key });
    }
}

impl Part {
    pub fn id(&self) -> Option<PartId> {
        self.id
    }

    pub(super) fn resolve<T>(&mut self, among: &Parts<T>, path: [&str; 3]) -> Result<(), Flaw> {
        if !self.name.is_empty() {
            let id = among.find(&self.name).map_err(|message| Flaw::at(path, message))?;
            *self = Self { name: among.name(id).to_owned(), id: Some(id) };
        }
        Ok(())
    }
}
