//! Draws the HUD's text and bars, at a size that suits the window.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, LayerId, Painter, Pos2};

use crate::palette;

/// Sizes and offsets are in pixels of a window 720 high.
pub struct Pen {
    painter: Painter,
    pub scale: f32,
}

pub fn color32(color: Srgba) -> Color32 {
    let [red, green, blue, alpha] = color.to_u8_array();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

impl Pen {
    pub fn new(contexts: &mut EguiContexts) -> Result<Self> {
        let context = contexts.ctx_mut()?;
        let scale = (context.content_rect().height() / 720.0).clamp(0.7, 2.0);
        Ok(Self { painter: context.layer_painter(LayerId::background()), scale })
    }

    /// The point at an offset from a corner, an edge or the middle of the window.
    pub fn anchor(&self, anchor: Align2, x: f32, y: f32) -> Pos2 {
        self.offset(anchor.pos_in_rect(&self.painter.ctx().content_rect()), x, y)
    }

    pub fn offset(&self, from: Pos2, x: f32, y: f32) -> Pos2 {
        from + egui::vec2(x, y) * self.scale
    }

    /// Text with a shadow. Returns its width.
    pub fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, color: Srgba) -> f32 {
        let font = FontId::proportional((size * self.scale).round());
        self.painter.text(
            at + egui::vec2(1.0, 1.0),
            align,
            text,
            font.clone(),
            color32(palette::INK.with_alpha(color.alpha)),
        );
        self.painter.text(at, align, text, font, color32(color)).width() / self.scale
    }

    pub fn panel(&self, center: Pos2, [width, height]: [f32; 2]) -> egui::Rect {
        let rect = egui::Rect::from_center_size(center, egui::vec2(width, height) * self.scale);
        self.painter.rect_filled(rect.expand(1.5), 3.0, color32(palette::INK.with_alpha(0.7)));
        rect
    }

    /// A bar that is filled to `share` from the left.
    pub fn bar(&self, center: Pos2, size: [f32; 2], share: f32, color: Srgba) {
        let (filled, _) = self.panel(center, size).split_left_right_at_fraction(share.clamp(0.0, 1.0));
        self.painter.rect_filled(filled, 2.0, color32(color));
    }
}
