//! One's own hunter's figures under the tuning being edited, as `swoop-lab measure` gives them.

use std::thread::{self, JoinHandle};

use bevy_egui::egui::{Align2, Context, Grid, Window};
use swoop_shared::trial::{Figure, sheet};
use swoop_shared::tuning::PartId;

use super::draft::Draft;
use crate::scene::Scene;

/// They are worked out on a thread, so that dragging a value stays smooth.
#[derive(Default)]
pub struct Sheet {
    /// What the last to be begun is of.
    of: Option<(PartId, toml::Table)>,
    coming: Option<JoinHandle<Vec<Figure>>>,
    figures: Vec<Figure>,
}

impl Sheet {
    pub fn draw(&mut self, context: &Context, draft: &Draft, scene: &Scene) {
        let Some(kit) = scene.own.as_ref().map(|own| own.hunter.kit) else { return };
        let corner = [context.content_rect().right() - 8.0, 8.0];
        Window::new("Your figures").pivot(Align2::RIGHT_TOP).default_pos(corner).resizable(false).show(context, |ui| {
            self.follow(kit, draft);
            Grid::new("figures").striped(true).show(ui, |ui| {
                let (plain, feats) = Figure::split(&self.figures);
                for pair in plain.chunks(2) {
                    pair.iter().for_each(|figure| drop(ui.small(format!("{} {}", figure.label, figure.text()))));
                    ui.end_row();
                }
                for [size, window] in feats.iter().filter(|[size, _]| size.value.is_some()) {
                    ui.small(&size.label);
                    ui.small(format!("{}, timed within {}", size.text(), window.text()));
                    ui.end_row();
                }
            });
        });
    }

    fn follow(&mut self, kit: PartId, draft: &Draft) {
        if let Some(thread) = self.coming.take_if(|thread| thread.is_finished()) {
            self.figures = thread.join().unwrap_or_default();
        }
        if self.coming.is_none()
            && self.of.as_ref().is_none_or(|(known, values)| *known != kit || *values != draft.values)
        {
            self.of = Some((kit, draft.values.clone()));
            let tuning = draft.tuning().ok().filter(|tuning| tuning.hunter.get(kit).is_some());
            self.coming = tuning.map(|tuning| thread::spawn(move || sheet(&tuning, kit, |_| true)));
        }
    }
}
