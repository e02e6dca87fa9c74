//! Four points in the unit square, which bound an attack, a sustain and a release.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::declare::{Tunable, choices};
use crate::math::lerp;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Joins {
    #[default]
    Straight,
    Smooth,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<f32>>")]
pub struct Curve([[f32; 2]; 4]);

choices!(Joins);
impl Tunable for Curve {}

impl Default for Curve {
    fn default() -> Self {
        Self([[0.0, 1.0], [0.25, 1.0], [0.75, 1.0], [1.0, 1.0]])
    }
}

impl TryFrom<Vec<Vec<f32>>> for Curve {
    type Error = &'static str;

    fn try_from(points: Vec<Vec<f32>>) -> Result<Self, Self::Error> {
        let pairs: Option<Vec<[f32; 2]>> = points.into_iter().map(|point| point.try_into().ok()).collect();
        let points: [[f32; 2]; 4] =
            pairs.and_then(|pairs| pairs.try_into().ok()).ok_or("a curve has four points, each [time, value]")?;
        if !points.as_flattened().iter().all(|value| (0.0..=1.0).contains(value)) {
            return Err("a curve's times and values must be numbers from 0 to 1");
        }
        if !points.is_sorted_by(|earlier, later| earlier[0] < later[0]) {
            return Err("a curve's points are out of order: each time must be greater than the one before");
        }
        Ok(Self(points))
    }
}

impl Curve {
    pub fn points(&self) -> [[f32; 2]; 4] {
        self.0
    }

    /// The time at which the release begins.
    pub fn release(&self) -> f32 {
        self.0[2][0]
    }

    pub fn at(&self, time: f32, joins: Joins) -> f32 {
        let span = self.0[1..3].iter().filter(|point| point[0] <= time).count();
        let ([start, from], [end, to]) = (self.0[span], self.0[span + 1]);
        let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
        let straight = lerp(from, to, share);
        match joins {
            Joins::Straight => straight,
            Joins::Smooth => {
                // A cubic Hermite span, written as the straight line and its departure from it.
                let excess = |point: usize| self.tangent(point) * (end - start) - (to - from);
                straight + share * (1.0 - share) * (excess(span) * (1.0 - share) - excess(span + 1) * share)
            }
        }
    }

    /// The harmonic mean of the slopes on each side, and flat at a peak: with these, no span overshoots.
    fn tangent(&self, point: usize) -> f32 {
        let slope = |span: usize| (self.0[span + 1][1] - self.0[span][1]) / (self.0[span + 1][0] - self.0[span][0]);
        let (before, after) = (slope(point.saturating_sub(1)), slope(point.min(2)));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    }
}
