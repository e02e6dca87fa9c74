//! What makes a tuning valid: each key's range, the limits that keys put on each other, and names that exist.

use super::declare::Key;
use super::kit::{AttackKind, DashKind};
use super::tables::Tuning;
use crate::file::Flaw;

impl Tuning {
    pub(super) fn checked(mut self) -> Result<Self, Flaw> {
        self.keys().iter().try_for_each(Key::check)?;
        self.check_relations()?;
        let attacks = self.attack.clone();
        for (name, kit) in self.hunter.named_mut() {
            kit.dash.resolve(&self.dash, ["hunter", name, "dash"])?;
            kit.primary.resolve(&attacks, ["hunter", name, "primary"])?;
            kit.secondary.resolve(&attacks, ["hunter", name, "secondary"])?;
            kit.ability.resolve(&attacks, ["hunter", name, "ability"])?;
            kit.empowered.resolve(&attacks, ["hunter", name, "empowered"])?;
        }
        for (name, attack) in self.attack.named_mut() {
            attack.light.resolve(&attacks, ["attack", name, "light"])?;
            attack.heavy.resolve(&attacks, ["attack", name, "heavy"])?;
        }
        Ok(self)
    }

    /// The limits that one key puts on another.
    fn check_relations(&self) -> Result<(), Flaw> {
        let must = |holds: bool, path: &[&str], rule: &str| {
            if holds { Ok(()) } else { Err(Flaw::at(path, format!("must {rule}"))) }
        };
        let body = &self.body;
        must(body.low_height >= 2.0 * body.radius, &["body", "low_height"], "be at least twice `body.radius`")?;
        must(body.height >= body.low_height, &["body", "height"], "be at least `body.low_height`")?;
        must(body.edge <= body.radius, &["body", "edge"], "be at most `body.radius`")?;
        must(self.rail.brake < self.rail.speed, &["rail", "brake"], "be less than `rail.speed`")?;
        must(self.playable().next().is_some(), &["hunter"], "have one that is not an `npc`")?;
        for (id, dash) in self.dash.iter().filter(|(_, dash)| dash.kind == DashKind::Curve) {
            must(dash.duration.ticks() > 0, &["dash", self.dash.name(id), "duration"], "be at least one tick")?;
        }
        for (id, attack) in self.attack.iter() {
            let path = |key: &'static str| ["attack", self.attack.name(id), key];
            must(attack.strike.ticks() < attack.duration.ticks(), &path("strike"), "come before `duration` ends")?;
            let flies = attack.kind != AttackKind::Projectile || attack.speed >= 1.0;
            must(flies, &path("speed"), "be at least 1 m/s for a projectile")?;
        }
        Ok(())
    }
}
