//! Tries one link in the simulation.

use swoop_shared::event::{Event, Events};
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::rules::Moment;
use swoop_shared::step;
use swoop_shared::tuning::{DashKind, PartId};

use super::Survey;
use crate::pilot::{ARRIVED, Pilot, Via, Way};
use crate::routes::{Edge, NodeId, is_harmful};

/// A slide has arrived within this many metres.
const SLID: f32 = 2.5;

/// What a job has found, each link with its start, and how many ticks it has simulated.
#[derive(Default)]
pub(super) struct Findings {
    pub links: Vec<(NodeId, Edge)>,
    pub ticks: usize,
}

/// How a flight ended.
pub(super) struct Landing {
    /// What kind of link it proved to be.
    pub way: Way,
    pub place: NodeId,
    pub ticks: u16,
}

impl Survey<'_> {
    /// Adds the link for those of `kits` that cross it, and returns them.
    pub(super) fn link(
        &self,
        from: NodeId,
        to: NodeId,
        way: Way,
        via: Option<Via>,
        kits: u64,
        found: &mut Findings,
    ) -> u64 {
        self.link_at(self.rules.still(), from, Edge { to, way, via, kits, ticks: 0 }, found)
    }

    /// The same, setting off at some moment. The link's `ticks` are added to the crossing's.
    pub(super) fn link_at(&self, rules: Moment, from: NodeId, wanted: Edge, found: &mut Findings) -> u64 {
        let each = self.rules.tuning.playable().map(|kit| (kit, 1 << kit)).collect::<Vec<_>>();
        let mut link = Edge { kits: 0, ticks: 0, ..wanted };
        for &(kit, kits) in if wanted.way == Way::DashGlide { &each } else { &self.movers_alike } {
            let pilot = Pilot::new(wanted.way, self.routes.places[wanted.to], wanted.via);
            let landing = (kits & wanted.kits != 0).then(|| self.fly(rules, from, pilot, kit, found)).flatten();
            if let Some(Landing { way, ticks, .. }) =
                landing.filter(|landing| self.routes.floors[landing.place] == self.routes.floors[wanted.to])
            {
                link = Edge {
                    way,
                    kits: link.kits | kits,
                    ticks: link.ticks.max(ticks.saturating_add(wanted.ticks)),
                    ..link
                };
            }
        }
        found.links.extend((link.kits != 0).then_some((from, link)));
        link.kits
    }

    /// Flies from rest. `None` unless it makes the move that it is meant to, and lands unharmed.
    pub(super) fn fly(
        &self,
        mut rules: Moment,
        from: NodeId,
        mut pilot: Pilot,
        kit: PartId,
        found: &mut Findings,
    ) -> Option<Landing> {
        let (mut way, start) = (pilot.way, self.routes.places[from]);
        let mut hunter = Hunter::spawned(kit, start, rules.arena, rules.tuning);
        let can_dash = hunter.dash(rules.tuning).is_some_and(|dash| dash.kind == DashKind::Curve);
        if hunter.pos.distance(start) > ARRIVED || (way == Way::DashGlide && !can_dash) {
            return None;
        }
        let (mut ticks, mut shown) = (0, way <= Way::Mantle);
        while !pilot.is_done(&hunter, rules) {
            let (input, mut events) = (pilot.steer(&hunter, rules), Events::new());
            step(&mut hunter, input, rules.arena, rules.tuning, &mut events);
            rules.arena = rules.arena.later(1.0);
            ticks += 1;
            found.ticks += 1;
            shown |= way == Way::Mover && hunter.ride.is_aboard;
            for event in events {
                match (way, event) {
                    (Way::Jump, Event::Mantle) => way = Way::Mantle,
                    (Way::Slide, Event::Slide)
                    | (Way::Glide, Event::GlideOpen)
                    | (Way::DashGlide, Event::DashGlide) => shown = true,
                    (Way::Rail, Event::RailAttach) | (Way::Pad, Event::Pad) | (Way::Portal, Event::Portal) => {
                        shown = true
                    }
                    (_, Event::Hazard) if is_harmful(hunter.pos, hunter.height(rules.tuning), self.rules) => {
                        return None;
                    }
                    (Way::Drop | Way::Jump | Way::Mantle | Way::Glide | Way::DashGlide, Event::Pad | Event::Portal) => {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        let is_through = way != Way::Slide || hunter.pos.distance(pilot.goal) < SLID;
        let place =
            (shown && is_through && hunter.mode == Mode::Ground).then(|| self.routes.nearest(hunter.pos)).flatten()?;
        Some(Landing { way, place, ticks })
    }
}
