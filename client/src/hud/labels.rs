//! What is written in the world: names and health over hunters, damage numbers, and the stations' signs.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, pos2};
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Stance;
use swoop_shared::pose::Marks;

use super::pen::Pen;
use crate::palette;
use crate::scene::{Scene, Side};

const NUMBER_SECONDS: f32 = 0.8;
/// After this long a number has risen out of the next one's way.
const FRESH_SECONDS: f32 = 0.15;
/// A station's hint shows within this many metres.
const HINT_RANGE: f32 = 6.0;

/// A number or a word that floats up from a hunter.
pub struct Floater {
    player: PlayerId,
    text: String,
    size: f32,
    color: Srgba,
    at: Vec3,
    age: f32,
}

impl Floater {
    /// About how many metres its text covers.
    fn width(&self) -> f32 {
        self.text.len() as f32 * self.size * 0.02 + 0.2
    }
}

pub fn draw(
    mut contexts: EguiContexts,
    scene: Res<Scene>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut floaters: Local<Vec<Floater>>,
) -> Result {
    let pen = Pen::new(&mut contexts)?;
    let place = |at: Vec3| camera.0.world_to_viewport(camera.1, at).ok().map(|point| pos2(point.x, point.y));

    for station in &scene.rules.arena.layout.station {
        let Some(at) = place(station.at.get() + Vec3::Z * 2.0) else { continue };
        pen.text(at, Align2::CENTER_TOP, &station.name, 17.0, palette::GOLD);
        if scene.focused().is_some_and(|pose| pose.pos.xz().distance(station.at.get().xz()) < HINT_RANGE) {
            pen.text(pen.offset(at, 0.0, 21.0), Align2::CENTER_TOP, &station.hint, 14.0, palette::WHITE);
        }
    }

    for pose in scene.poses.iter().filter(|pose| pose.stance != Stance::Dead && !pose.marks.contains(Marks::CARRIED)) {
        let Some(at) = place(pose.pos + Vec3::Y * (pose.moves(&scene.rules.tuning).body.height + 1.4)) else {
            continue;
        };
        let side = scene.side(pose.id);
        if pose.stance == Stance::Downed {
            pen.text(at, Align2::CENTER_CENTER, "DOWNED", 13.0, palette::WHITE);
        } else {
            pen.bar(at, [44.0, 4.0], pose.health, palette::side(side));
        }
        if side != Side::Own {
            pen.text(
                pen.offset(at, 0.0, -6.0),
                Align2::CENTER_BOTTOM,
                scene.name(pose.id),
                13.0,
                palette::side(side).lighter(0.2),
            );
        }
    }

    floaters.retain_mut(|floater| {
        floater.age += scene.elapsed;
        floater.age < NUMBER_SECONDS
    });
    for timed in &scene.events {
        let own = scene.side(timed.player) == Side::Own;
        let (text, size, color) = match timed.event {
            Event::Hit { by, amount } if amount >= 0.5 && (own || by == scene.focus) => (
                format!("{amount:.0}"),
                16.0 + (amount / 16.0).min(14.0),
                if own { palette::DANGER } else { palette::GOLD },
            ),
            Event::Heal { amount } if amount >= 1.0 => (format!("+{amount:.0}"), 18.0, palette::HEAL),
            Event::Block => ("Blocked".to_owned(), 15.0, palette::GOLD),
            Event::Spike => ("SPIKED".to_owned(), 22.0, palette::DANGER),
            Event::Stun => ("STUNNED".to_owned(), 18.0, palette::GOLD),
            Event::Fumble if own => ("Too early".to_owned(), 15.0, palette::WHITE),
            _ => continue,
        };
        // Several at once stand side by side.
        let fresh = floaters.iter().filter(|floater| floater.player == timed.player && floater.age < FRESH_SECONDS);
        let beside = Vec3::new(1.0 + fresh.map(|floater| floater.width()).sum::<f32>(), 1.5, 0.0);
        floaters.extend(scene.pose(timed.player).map(|pose| Floater {
            player: timed.player,
            text,
            size,
            color,
            at: pose.pos + beside,
            age: 0.0,
        }));
    }
    for floater in &*floaters {
        let done = floater.age / NUMBER_SECONDS;
        if let Some(at) = place(floater.at + Vec3::Y * 2.5 * done.sqrt()) {
            pen.text(
                at,
                Align2::LEFT_CENTER,
                &floater.text,
                floater.size,
                floater.color.with_alpha(1.0 - done.powi(3)),
            );
        }
    }
    Ok(())
}
