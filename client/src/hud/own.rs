//! The player's own state: health, the slow bucket, fuel, cooldowns, and the controls.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::Align2;
use swoop_net::client::{Session, Status};
use swoop_shared::hunter::{Hunter, Slot, Stance};
use swoop_shared::time::DT;
use swoop_shared::tuning::Tuning;

use super::pen::Pen;
use crate::bindings::Action;
use crate::live::Live;
use crate::palette;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::ui::title;

/// One button's box.
struct Ability {
    action: Action,
    name: String,
    /// How ready it is, from 0 to 1.
    ready: f32,
}

pub fn draw(
    mut contexts: EguiContexts,
    scene: Res<Scene>,
    settings: Res<Settings>,
    session: Res<Session>,
    live: Option<NonSend<Live>>,
) -> Result {
    let (pen, tuning) = (Pen::new(&mut contexts)?, &scene.rules.tuning);
    let key = |action: Action| settings.controls.label(action);
    let status = live.is_some().then_some(session.status);
    if let Some(share) = session.download.progress() {
        let at = pen.anchor(Align2::CENTER_TOP, 0.0, 74.0);
        pen.bar(at, [220.0, 18.0], share, palette::CLOUD.lighter(0.1));
        pen.text(at, Align2::CENTER_CENTER, &format!("New level: {:.0}%", share * 100.0), 13.0, palette::WHITE);
    }
    let Some(own) = scene.own.as_ref().filter(|_| status == Some(Status::Playing)) else {
        let notice = match (status, scene.focus) {
            (Some(Status::Playing), Some(id)) => {
                format!("Watching {} · {} for the next player", scene.name(id), key(Action::Primary))
            }
            (Some(Status::Playing), None) => "Nobody is playing yet".to_owned(),
            (Some(Status::Connecting | Status::Syncing), _) => "Connecting…".to_owned(),
            _ => return Ok(()),
        };
        pen.text(pen.anchor(Align2::CENTER_BOTTOM, 0.0, -40.0), Align2::CENTER_CENTER, &notice, 20.0, palette::WHITE);
        return Ok(());
    };
    let (hunter, bottom) = (&own.hunter, |x: f32, y: f32| pen.anchor(Align2::CENTER_BOTTOM, x, y));

    let health = own.health as f32 / tuning.hunter[hunter.kit].health;
    pen.bar(bottom(0.0, -78.0), [340.0, 18.0], health, if health < 0.3 { palette::DANGER } else { palette::HEALTH });
    pen.text(bottom(-164.0, -78.0), Align2::LEFT_CENTER, &title(tuning.hunter.name(hunter.kit)), 15.0, palette::WHITE);
    pen.text(bottom(164.0, -78.0), Align2::RIGHT_CENTER, &own.health.to_string(), 15.0, palette::WHITE);
    let slow = hunter.slow(tuning);
    let slow_label = if slow > 0.0 { format!("Slowed {:.0}%", slow * 100.0) } else { "Slow bucket".to_owned() };
    let fuel = 1.0 - f32::from(hunter.flight.fuel_used) * DT / hunter.moves(tuning).glider.fuel.0;
    for (x, share, label, color) in
        [(-87.0, fuel, "Glider fuel", palette::RAIL), (87.0, own.bucket, &slow_label, palette::MAJOR_SLOW)]
    {
        pen.bar(bottom(x, -95.0), [166.0, 5.0], share, color);
        pen.text(bottom(x, -99.0), Align2::CENTER_BOTTOM, label, 13.0, palette::WHITE.with_alpha(0.85));
    }

    let abilities = abilities(hunter, tuning);
    for (index, ability) in abilities.iter().enumerate() {
        let x = (index as f32 - (abilities.len() - 1) as f32 / 2.0) * 106.0;
        let color = if ability.ready >= 1.0 { palette::CLOUD.lighter(0.06) } else { palette::CLOUD };
        pen.bar(bottom(x, -42.0), [100.0, 36.0], ability.ready, color);
        let ink = palette::WHITE.with_alpha(if ability.ready >= 1.0 { 1.0 } else { 0.5 });
        pen.text(bottom(x, -50.0), Align2::CENTER_CENTER, &ability.name, 13.0, ink);
        pen.text(
            bottom(x, -33.0),
            Align2::CENTER_CENTER,
            &key(ability.action),
            12.0,
            palette::GOLD.with_alpha(ink.alpha),
        );
    }
    let ([jump, dash, scores], steer) = (
        [Action::Jump, Action::Dash, Action::Scores].map(key),
        [Action::Up, Action::Left, Action::Down, Action::Right].map(key),
    );
    let hints = format!(
        "{} move · {jump} jump, again to glide · {dash} then {jump}: dash + glide · {scores} scores · M map · Esc menu",
        steer.concat()
    );
    pen.text(bottom(0.0, -4.0), Align2::CENTER_BOTTOM, &hints, 13.0, palette::WHITE.with_alpha(0.75));

    let hunters: Vec<String> =
        tuning.playable().zip(1..10).map(|(kit, key)| format!("{key} {}", title(tuning.hunter.name(kit)))).collect();
    let notice = match hunter.stance() {
        Stance::Dead => format!("Next life:  {}", hunters.join("   ")),
        Stance::Stunned => "Stunned".to_owned(),
        Stance::Downed => "Downed: an ally can revive you".to_owned(),
        _ => return Ok(()),
    };
    pen.text(bottom(0.0, -140.0), Align2::CENTER_CENTER, &notice, 20.0, palette::WHITE);
    Ok(())
}

fn abilities(hunter: &Hunter, tuning: &Tuning) -> Vec<Ability> {
    let kit = &tuning.hunter[hunter.kit];
    let readiness = |left: u16, whole: u16| 1.0 - f32::from(left) / f32::from(whole.max(1));
    let attack = |(slot, action): (Slot, Action)| {
        let id = hunter.arms.next(slot, kit, tuning).or(slot.of(kit))?;
        let attack = &tuning.attack[id];
        let charged = if attack.cost.get() == 0 { 1.0 } else { f32::from(hunter.arms.charge) / attack.cost.0 };
        let ready = readiness(hunter.arms.cooldown(slot), attack.cooldown.ticks()).min(charged);
        let pod_out = slot == Slot::Ability && hunter.pod.is_some();
        Some(if pod_out {
            Ability { action, name: "Teleport".to_owned(), ready: 1.0 }
        } else {
            Ability { action, name: title(tuning.attack.name(id)), ready }
        })
    };
    let attacks =
        [(Slot::Primary, Action::Primary), (Slot::Secondary, Action::Secondary), (Slot::Ability, Action::Ability)]
            .into_iter()
            .filter_map(attack);
    let dash = hunter.dash(tuning).map(|dash| Ability {
        action: Action::Dash,
        name: "Dash".to_owned(),
        ready: readiness(hunter.dash_cooldown, dash.cooldown.ticks()),
    });
    let shield = kit.shield.then(|| Ability { action: Action::Guard, name: "Shield".to_owned(), ready: 1.0 });
    attacks.chain(dash).chain(shield).collect()
}
