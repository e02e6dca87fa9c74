//! Which of an arena's routes one tuning has and another lacks.

use std::collections::BTreeSet;

use swoop_shared::tuning::{PartId, Tuning};

use crate::routes::{Edge, NodeId};
use crate::{Routes, Way};

const NO_OTHER_WAY: &str = ", and there is no other way";

impl Way {
    /// Whether a link of this way does as well as one of `other`, with no harder move.
    fn serves_for(self, other: Way) -> bool {
        match other {
            Way::Rail | Way::Slide | Way::Pad | Way::Portal | Way::Mover => self == other,
            _ => self != Way::Slide && self <= other.max(Way::Mantle),
        }
    }

    pub fn verb(self) -> &'static str {
        [
            "run",
            "drop",
            "jump",
            "mantle",
            "slide",
            "glide",
            "dash + glide",
            "ride the rail",
            "take the pad",
            "take the portal",
            "ride the mover",
        ][self as usize]
    }
}

impl Routes {
    /// Describes each crossing between two floors that hunters make here, under `tuning`, and not in `other`.
    pub fn lost_in(&self, other: &Routes, tuning: &Tuning, other_tuning: &Tuning) -> Vec<String> {
        let (mut lost, mut named) = (Vec::new(), BTreeSet::new());
        for (from, link) in self.crossings() {
            let ends = [from, link.to].map(|id| self.places[id]);
            let floors = ends.map(|end| other.nearest(end).map(|id| other.floors[id]));
            let is_lost = |kit: &PartId| {
                let Ok(theirs) = other_tuning.hunter.find(tuning.hunter.name(*kit)) else { return false };
                let kept = |(start, kept): (NodeId, &Edge)| {
                    [start, kept.to].map(|id| Some(other.floors[id])) == floors
                        && kept.serves(theirs)
                        && kept.way.serves_for(link.way)
                };
                let joined = floors[0] == floors[1] && link.way != Way::Slide;
                link.serves(*kit)
                    && !joined
                    && !other.crossings().any(kept)
                    && named.insert((self.floors[from], self.floors[link.to], link.way, *kit))
            };
            let kits: Vec<PartId> = tuning.playable().filter(is_lost).collect();
            let Some(first) = kits.first() else { continue };
            let detour = other_tuning
                .hunter
                .find(tuning.hunter.name(*first))
                .is_ok_and(|kit| other.connects(ends[0], ends[1], kit));
            let hunters: Vec<&str> = kits.iter().map(|kit| tuning.hunter.name(*kit)).collect();
            let outcome = if detour { "" } else { NO_OTHER_WAY };
            lost.push(format!(
                "{} cannot {} from {:.0} to {:.0}{outcome}",
                hunters.join(", "),
                link.way.verb(),
                ends[0],
                ends[1]
            ));
        }
        // Those that cut a place off come first.
        lost.sort_by_key(|route| !route.ends_with(NO_OTHER_WAY));
        lost
    }

    /// Every link that is more than a run, with where it starts.
    pub(super) fn crossings(&self) -> impl Iterator<Item = (NodeId, &Edge)> {
        let links = self.links.iter().enumerate().flat_map(|(from, links)| links.iter().map(move |link| (from, link)));
        links.filter(|(_, link)| link.way != Way::Run)
    }
}
