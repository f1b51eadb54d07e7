//! Follows an entity whose entity id has changed, by its registry id, which stays the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::home::{EntityId, Layout};

/// The registry id of each entity that the ledger or the settings name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identities(BTreeMap<EntityId, Arc<str>>);

/// Each old id with its new one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(BTreeMap<EntityId, EntityId>);

impl Identities {
    /// The known entities that have another id in this layout.
    pub fn renames(&self, layout: &Layout) -> Renames {
        let registry_id = |id| layout.listings.get(id)?.registry_id.as_ref();
        let moved: Vec<_> = self.0.iter().filter(|(id, known)| registry_id(*id) != Some(known)).collect();
        let listings = layout.listings.iter().filter(|_| !moved.is_empty());
        let current: BTreeMap<_, _> = listings.filter_map(|(id, own)| Some((own.registry_id.as_ref()?, id))).collect();
        Renames(
            moved.into_iter().filter_map(|(old, known)| Some((old.clone(), (*current.get(known)?).clone()))).collect(),
        )
    }

    pub fn note(&mut self, id: &EntityId, layout: &Layout) {
        if let Some(known) = layout.listings.get(id).and_then(|listing| listing.registry_id.as_ref())
            && self.0.get(id) != Some(known)
        {
            self.0.insert(id.clone(), known.clone());
        }
    }

    /// Keeps track of exactly these entities. One that the layout lacks keeps the registry id that it had.
    pub fn renew<'a>(&mut self, ids: impl Iterator<Item = &'a EntityId>, layout: &Layout) {
        let earlier = std::mem::take(&mut self.0);
        for id in ids {
            self.0.extend(earlier.get(id).map(|known| (id.clone(), known.clone())));
            self.note(id, layout);
        }
    }
}

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&EntityId, &EntityId)> {
        self.0.iter()
    }

    /// The renames that apply to the settings. If another device has taken the old id, the settings stay with that id.
    pub fn for_settings(&self, layout: &Layout) -> Self {
        let mut free = self.clone();
        free.0.retain(|old, _| layout.listings.get(old).is_none_or(|listing| listing.registry_id.is_none()));
        free
    }

    pub fn apply(&self, id: &mut EntityId) {
        if let Some(new) = self.0.get(id) {
            id.clone_from(new);
        }
    }

    pub fn rekey<T>(&self, map: &mut BTreeMap<EntityId, T>) {
        let moved: Vec<_> = self.0.iter().filter_map(|(old, new)| Some((new.clone(), map.remove(old)?))).collect();
        map.extend(moved);
    }
}
