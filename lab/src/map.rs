//! An arena from above, as SVG, with +x to the right and +z down, as the game's camera has it.

use std::collections::BTreeSet;
use std::fmt::Write;

use itertools::Itertools;
use maud::{Markup, html};
use swoop_shared::arena::Arena;
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};

/// About the most squares along a map's longer side.
const SQUARES: f32 = 240.0;

pub struct Map {
    least: Vec2,
    size: Vec2,
}

impl Map {
    /// One that holds these points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let grow = |[least, greatest]: [Vec2; 2], point: Vec3| [least.min(point.xz()), greatest.max(point.xz())];
        let [least, greatest] = points.into_iter().fold([Vec2::MAX, Vec2::MIN], grow);
        let (size, least) =
            ((greatest - least).max(Vec2::ZERO), if least.x <= greatest.x { least } else { Vec2::ZERO });
        let margin = 2.0 + size.max_element() / 40.0;
        Self { least: least - margin, size: size + 2.0 * margin }
    }

    /// The side of the smallest square that it draws.
    pub fn grain(&self) -> f32 {
        self.size.max_element() / SQUARES
    }

    pub fn svg(&self, layers: &Markup, caption: &str) -> Markup {
        let Self { least, size } = self;
        html! { figure {
            svg.map viewBox=(format!("{:.1} {:.1} {:.1} {:.1}", least.x, least.y, size.x, size.y)) role="img" aria-label=(caption) { (layers) }
            figcaption { (caption) (format!(" It spans x from {:.0} to {:.0} m, and z from {:.0} down to {:.0}.", least.x, least.x + size.x, least.y, least.y + size.y)) }
        } }
    }

    /// The ground that squares of side `width` about the points cover.
    pub fn area(&self, points: impl IntoIterator<Item = Vec3>, width: f32, class: &str, opacity: f32) -> Markup {
        let (grain, mut squares) = (self.grain(), BTreeSet::new());
        for point in points {
            let [first, last] = [-0.5, 0.5].map(|side| ((point.xz() + side * width) / grain).round().as_ivec2());
            squares.extend((first.y..last.y.max(first.y + 1)).cartesian_product(first.x..last.x.max(first.x + 1)));
        }
        let join = |(z, x, length): (i32, i32, i32), next: (i32, i32, i32)| {
            if (z, x + length) == (next.0, next.1) { Ok((z, x, length + 1)) } else { Err(((z, x, length), next)) }
        };
        let mut outline = String::new();
        for (z, x, length) in squares.into_iter().map(|(z, x)| (z, x, 1)).coalesce(join) {
            let _ = write!(outline, "M{x} {z}h{length}v1h-{length}z");
        }
        html! { path class=(class) d=(outline) opacity=(opacity) transform=(format!("scale({grain})")) {} }
    }

    /// `title` shows under the pointer.
    pub fn dot(&self, at: Vec3, class: &str, label: &str, title: &str) -> Markup {
        let (radius, [x, z]) =
            (self.grain() * if label.is_empty() { 1.4 } else { 3.0 }, [at.x, at.z].map(|part| format!("{part:.1}")));
        html! { g {
            title { (title) }
            circle class=(class) cx=(x) cy=(z) r=(radius) {}
            @if !label.is_empty() { text x=(x) y=(z) font-size=(radius * 1.3) { (label) } }
        } }
    }

    pub fn arrow(&self, [from, to]: [Vec3; 2], class: &str, title: &str) -> Markup {
        let back = (from - to).xz().normalize_or_zero() * self.grain() * 2.5;
        let barb = to.xz() + back + back.perp() / 2.0;
        line([from.xz(), to.xz(), barb], class, title)
    }

    pub fn rails(&self, arena: &Arena) -> Markup {
        html! { @for rail in &arena.rails { (line(rail.samples().iter().map(|point| point.xz()), "rail", "A rail")) } }
    }
}

fn line(points: impl IntoIterator<Item = Vec2>, class: &str, title: &str) -> Markup {
    let points = points.into_iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).join(" ");
    html! { polyline class=(class) points=(points) { title { (title) } } }
}
