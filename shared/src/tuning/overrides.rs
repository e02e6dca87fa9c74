//! Gives each hunter its own moves: the tuning's, under the keys that the hunter overrides.

use std::mem::take;

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use super::declare::table_of;
use super::kit::Kit;
use super::moves::Moves;
use super::tables::Tuning;
use crate::file::{FileError, Flaw, Source, suggestion};

/// Turns the whole table of a tuning into one. It has yet to be checked.
pub(super) fn decode(source: &Source, table: Spanned<DeTable<'_>>) -> Result<Tuning, FileError> {
    let (span, mut table) = (table.span(), table.into_inner());
    let decode_moves = |moves: DeTable| source.decode::<Moves>(Spanned::new(span.clone(), moves));
    let base = take_moves(&mut table, Tuning::KEYS).map_err(|flaw| source.locate(flaw))?;
    let mut overrides = Vec::new();
    for (name, kit) in tables_in(&mut table, "hunter") {
        *kit = without_blanks(take(kit), |key| Moves::KEYS.contains(&key));
        let own = take_moves(kit, Kit::KEYS).map_err(|flaw| source.locate(flaw.under(&name).under("hunter")))?;
        overrides.push((name, own));
    }
    let mut tuning = Tuning { base: decode_moves(base.clone())?, ..source.decode(Spanned::new(span.clone(), table))? };
    for (name, kit) in tuning.hunter.named_mut() {
        kit.moves = tuning.base.clone();
        let Some((_, own)) = overrides.iter_mut().find(|(owner, own)| owner == name && !own.is_empty()) else {
            continue;
        };
        Moves::KEYS.iter().for_each(|table| drop_blanks(own, table));
        let mut whole = own.clone();
        fill(&mut whole, base.clone());
        kit.moves = decode_moves(whole)?;
        kit.overrides = only(table_of(&kit.moves), own);
    }
    Ok(tuning)
}

/// Adds what the overlay leaves out. The overlay's own values keep their places in its file, for errors.
pub(super) fn fill<'a>(overlay: &mut DeTable<'a>, base: DeTable<'a>) {
    for (key, value) in base {
        let Some(own) = overlay.get_mut(key.get_ref().as_ref()) else {
            overlay.insert(key, value);
            continue;
        };
        if let (DeValue::Table(own), DeValue::Table(base)) = (own.get_mut(), value.into_inner()) {
            fill(own, base);
        }
    }
}

/// Removes the entries of the table at `key` whose value is "", which is how an overlay takes something away.
pub(super) fn drop_blanks(table: &mut DeTable, key: &str) {
    if let Some(DeValue::Table(entries)) = table.get_mut(key).map(Spanned::get_mut) {
        *entries = without_blanks(take(entries), |_| true);
    }
}

fn without_blanks(table: DeTable<'_>, may_go: impl Fn(&str) -> bool) -> DeTable<'_> {
    table.into_iter().filter(|(key, value)| value.get_ref().as_str() != Some("") || !may_go(key.get_ref())).collect()
}

/// Takes the tables of [`Moves`] out of one whose other keys must be among `others`.
fn take_moves<'a>(table: &mut DeTable<'a>, others: &[&str]) -> Result<DeTable<'a>, Flaw> {
    let known = [others, Moves::KEYS].concat();
    let mut keys = table.keys().map(|key| key.get_ref().as_ref());
    if let Some(key) = keys.find(|key: &&str| !known.contains(key) && *key != "ids") {
        let message = format!("is an unknown key; expected one of {}{}", known.join(", "), suggestion(key, known));
        return Err(Flaw::at([key], message));
    }
    Ok(Moves::KEYS.iter().filter_map(|key| table.remove_entry(*key)).collect())
}

fn tables_in<'a, 'b>(table: &'b mut DeTable<'a>, key: &str) -> Vec<(String, &'b mut DeTable<'a>)> {
    let Some(DeValue::Table(entries)) = table.get_mut(key).map(Spanned::get_mut) else { return Vec::new() };
    let as_table = |(name, value): (String, &'b mut Spanned<DeValue<'a>>)| match value.get_mut() {
        DeValue::Table(inner) => Some((name, inner)),
        _ => None,
    };
    entries.iter_mut().map(|(name, value)| (name.get_ref().to_string(), value)).filter_map(as_table).collect()
}

/// The values whose keys `given` has too.
fn only(values: Table, given: &DeTable) -> Table {
    let keep = |(key, value): (String, Value)| match (value, given.get(key.as_str())?.get_ref()) {
        (Value::Table(inner), DeValue::Table(given)) => (!given.is_empty()).then(|| (key, only(inner, given).into())),
        (value, _) => Some((key, value)),
    };
    values.into_iter().filter_map(keep).collect()
}
