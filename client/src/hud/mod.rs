//! The text and bars over the picture.

mod labels;
mod own;
mod pen;
mod score;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::scene::Scene;

pub fn plugin(app: &mut App) {
    let draw = (labels::draw, own::draw, score::draw).chain();
    app.add_systems(EguiPrimaryContextPass, draw.run_if(resource_exists::<Scene>));
}
