//! What makes a tuning valid: each key's range, the limits that keys put on each other, and names that exist.

use super::attack::{Attack, AttackKind};
use super::declare::Key;
use super::kit::DashKind;
use super::moves::Moves;
use super::parts::PartId;
use super::tables::Tuning;
use crate::file::Flaw;

/// The hunters that an arena's `[[dummy]]` and `[[grunt]]` are.
pub const NPCS: [&str; 2] = ["dummy", "grunt"];
/// The most shots and areas that one attack leads to.
const MAX_OFFSPRING: u32 = 64;
/// An area that acted more often would impose effects faster than its victim can acknowledge them.
const MIN_EVERY_TICKS: u16 = 6;

fn must(holds: bool, path: &[&str], rule: &str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::at(path, format!("must {rule}"))) }
}

impl Tuning {
    /// The same tuning, in which each part that `old` has too has the same id, so that it can replace `old` in a match.
    pub fn keeping_ids_of(mut self, old: &Self) -> Self {
        self.ids = old.all_ids();
        self.link().expect("it was checked when it was read");
        self
    }

    pub(super) fn checked(mut self) -> Result<Self, Flaw> {
        self.keys().iter().try_for_each(Key::check)?;
        self.link()?;
        check_moves(&self.base)?;
        must(self.playable().next().is_some(), &["hunter"], "have one that is not an `npc`")?;
        for name in NPCS {
            must(self.hunter.find(name).is_ok(), &["hunter", name], "stay, since arenas place it in `practice`")?;
        }
        for (id, kit) in self.hunter.iter() {
            check_moves(&kit.moves).map_err(|flaw| flaw.under(self.hunter.name(id)).under("hunter"))?;
        }
        for (id, dash) in self.dash.iter().filter(|(_, dash)| dash.kind == DashKind::Curve) {
            must(dash.duration.ticks() > 0, &["dash", self.dash.name(id), "duration"], "be at least one tick")?;
        }
        for (id, attack) in self.attack.iter() {
            let checked = check_attack(attack).and_then(|()| self.check_chain(id));
            checked.map_err(|flaw| flaw.under(self.attack.name(id)).under("attack"))?;
        }
        Ok(self)
    }

    /// Numbers the parts, and finds those that others name.
    fn link(&mut self) -> Result<(), Flaw> {
        self.hunter.renumber(self.ids.get("hunter"));
        self.dash.renumber(self.ids.get("dash"));
        self.attack.renumber(self.ids.get("attack"));
        self.ids = self.all_ids();
        self.ids.retain(|_, ids| !ids.values().copied().eq(0..ids.len() as PartId));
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
            attack.then.resolve(&attacks, ["attack", name, "then"])?;
        }
        Ok(())
    }

    /// Follows `then` from an attack to the end.
    fn check_chain(&self, first: PartId) -> Result<(), Flaw> {
        let (mut chain, mut offspring) = (vec![first], u32::from(self.attack[first].pellets.get()));
        while let Some(next) = self.attack[chain[chain.len() - 1]].then.id() {
            let (last, loops) = (&self.attack[chain[chain.len() - 1]], chain.contains(&next));
            chain.push(next);
            let names: Vec<&str> = chain.iter().map(|id| self.attack.name(*id)).collect();
            must(!loops, &["then"], &format!("come to an end, but it loops: {}", names.join(", then ")))?;
            must(
                self.attack[next].kind != AttackKind::Telepod,
                &["then"],
                "not lead to a telepod, which only a hunter throws",
            )?;
            offspring =
                offspring.saturating_mul(u32::from(last.pierce.get() + 1) * u32::from(self.attack[next].pellets.get()));
        }
        let rule = format!(
            "lead to at most {MAX_OFFSPRING} shots or areas at once, but pellets and pierce make it {offspring}"
        );
        must(offspring <= MAX_OFFSPRING, &["then"], &rule)
    }
}

fn check_moves(Moves { body, rail, .. }: &Moves) -> Result<(), Flaw> {
    let twice = format!("be at least twice `body.radius`, which is {}", body.radius);
    must(body.low_height >= 2.0 * body.radius, &["body", "low_height"], &twice)?;
    must(body.height >= body.low_height, &["body", "height"], "be at least `body.low_height`")?;
    must(body.edge <= body.radius, &["body", "edge"], "be at most `body.radius`")?;
    must(rail.brake < rail.speed, &["rail", "brake"], "be less than `rail.speed`")
}

fn check_attack(attack: &Attack) -> Result<(), Flaw> {
    let (kind, is_area) = (attack.kind, attack.kind == AttackKind::Area);
    must(attack.strike.ticks() < attack.duration.ticks(), &["strike"], "come before `duration` ends")?;
    must(kind != AttackKind::Projectile || attack.speed >= 1.0, &["speed"], "be at least 1 m/s for a projectile")?;
    must(!is_area || attack.radius > 0.0, &["radius"], "be above 0 for an area")?;
    let of_shots =
        [("pellets", attack.pellets.get() > 1), ("spread", attack.spread > 0.0), ("pierce", attack.pierce.get() > 0)];
    let of_areas = [("lasts", attack.lasts.0 > 0.0), ("every", attack.every.0 > 0.0), ("trap", attack.trap)];
    let of_damage = [
        ("falloff", attack.falloff > 0.0),
        ("slow", attack.slow > 0.0),
        ("stun", attack.stun.0 > 0.0),
        ("then", attack.then.id().is_some()),
    ];
    let groups: [(&[(&str, bool)], bool, &str); 3] = [
        (&of_shots, kind.is_shot(), "a projectile or a hitscan"),
        (&of_areas, is_area, "an area"),
        (&of_damage, kind.is_damaging(), "an attack that does damage"),
    ];
    for (keys, applies, kinds) in groups {
        keys.iter().try_for_each(|(key, is_set)| {
            must(applies || !is_set, &[key], &format!("be left out: it is for {kinds}"))
        })?;
    }
    must(attack.slow == 0.0 || attack.slow_time.ticks() > 0, &["slow"], "have a `slow_time` beside it")?;
    must(attack.every.0 == 0.0 || attack.every.ticks() >= MIN_EVERY_TICKS, &["every"], "be 0, or at least 0.1 s")
}
