//! What an overlay may say, but is unlikely to mean: a key given twice, a part with no name, a key that does nothing.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::declare::table_of;
use super::{Attack, AttackKind, Dash, DashKind, Tuning};
use crate::file::Flaw;

/// More than this are not listed.
const MAX_WARNINGS: usize = 20;

/// The keys of earlier releases that are read and dropped: each with its table, and why it does nothing.
pub(super) const RETIRED: [(&str, &str, &str); 1] =
    [("onset", "margin_ticks", "an effect begins when its victim acknowledges it")];

/// `tuning` is the result of the overlay, and `base` what it overlaid.
pub(super) fn flaws(overlay: &DeTable, base: &Tuning, tuning: &Tuning) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let mut spellings = BTreeMap::new();
    find_repeats(overlay, &[], &mut spellings, &mut flaws);
    for (table, key, why) in RETIRED {
        if let Some(spelling) = spellings.get(&format!("{table}.{key}")) {
            flaws.push(Flaw::at(spelling.split('.'), format!("no longer does anything, since {why}; remove it")));
        }
    }
    let kinds = tuning.all_ids().into_iter().chain([("skill".to_owned(), tuning.skill.ids())]);
    for (kind, _) in kinds.filter(|(_, ids)| ids.keys().any(|name| name.trim().is_empty())) {
        let message = "has a blank name, so players cannot tell what it is, and a key of \"\" means none; name it";
        flaws.push(Flaw::at([&kind, ""], message));
    }
    find_idle_keys(base, tuning, &mut flaws);
    flaws.truncate(MAX_WARNINGS);
    flaws
}

/// `seen` holds each value's path in lower case, with its first spelling, which is the one that counts.
fn find_repeats(table: &DeTable, at: &[&str], seen: &mut BTreeMap<String, String>, flaws: &mut Vec<Flaw>) {
    for (key, value) in table {
        let path = [at, &[key.get_ref()]].concat();
        if let DeValue::Table(inner) = value.get_ref() {
            find_repeats(inner, &path, seen, flaws);
            continue;
        }
        let spelling = path.join(".");
        let first = seen.entry(spelling.to_ascii_lowercase()).or_insert_with(|| spelling.clone());
        if *first != spelling {
            let message =
                format!("is ignored: letter case does not tell keys apart, and the value of `{first}` counts");
            flaws.push(Flaw::at(&path, message));
        }
    }
}

/// The keys that the overlay has changed, of those that their part's kind does not read.
fn find_idle_keys(base: &Tuning, tuning: &Tuning, flaws: &mut Vec<Flaw>) {
    let (before, after) = (base.to_table(), tuning.to_table());
    let blank = blank_parts();
    let mut check = |table: &str, name: &str, kind: &str, key: &str| {
        let was = before[table].get(name).unwrap_or(&blank[table]);
        if after[table][name][key] != was[key] && after[table][name][key] != blank[table][key] {
            flaws.push(Flaw::at([table, name, key], format!("does nothing in {kind}")));
        }
    };
    for (id, _) in tuning.dash.iter().filter(|(_, dash)| dash.kind == DashKind::Teledash) {
        let keys =
            ["duration", "max_speed", "points", "joins", "recovery_ticks", "recovery_slow", "invulnerable_ticks"];
        for key in keys {
            check("dash", tuning.dash.name(id), "a teledash, which takes only `cooldown` from here", key);
        }
    }
    for (id, attack) in tuning.attack.iter() {
        let name = tuning.attack.name(id);
        for key in idle_in_kind(attack) {
            check(
                "attack",
                name,
                &format!("a {:?} attack", attack.kind).to_lowercase().replace("a area", "an area"),
                key,
            );
        }
        let unpaired = [
            ("spread", attack.pellets.get() == 1, "an attack with one pellet"),
            ("slow_time", attack.slow == 0.0, "an attack without a `slow`"),
            ("every", attack.trap, "a trap, which acts once"),
            ("every", !attack.lingers(), "an area without `lasts`"),
        ];
        for (key, _, kind) in unpaired.into_iter().filter(|(_, is_idle, _)| *is_idle) {
            check("attack", name, kind, key);
        }
        for key in idle_without_weapon(attack) {
            check("attack", name, "an attack without a `weapon`", key);
        }
    }
}

fn idle_in_kind(attack: &Attack) -> &'static [&'static str] {
    match attack.kind {
        AttackKind::Projectile => &["arc"],
        AttackKind::Hitscan | AttackKind::Area => &["arc", "speed"],
        AttackKind::Melee => &["speed", "radius"],
        AttackKind::Heal => &["arc", "speed", "radius", "knockback", "charge"],
        AttackKind::Telepod => &["arc", "speed", "radius", "knockback", "charge", "amount"],
    }
}

fn idle_without_weapon(attack: &Attack) -> &'static [&'static str] {
    if attack.is_swing() {
        &[]
    } else if attack.light.id().or(attack.heavy.id()).is_some() {
        &["turn_start", "turn_time"]
    } else {
        &["turn_start", "turn_time", "window"]
    }
}

/// A dash and an attack with every optional key at the value that it has when left out.
fn blank_parts() -> toml::Table {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Blank {
        dash: Dash,
        attack: Attack,
    }
    let required = "dash = { cooldown = 0 }\nattack = { kind = 'melee', duration = 0, range = 0 }";
    let blank: Blank = toml::from_str(required).expect("those are the required keys");
    table_of(&blank)
}
