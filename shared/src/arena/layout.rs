//! An arena as its file describes it.

use serde::{Deserialize, Serialize};

use crate::file::{Flaw, require};
use crate::math::{Vec2, Vec3};

/// No coordinate is larger. Beyond it an `f32` is too coarse for the collision tolerance.
pub const MAX_EXTENT: f32 = 1000.0;

/// A position or velocity in a file: exactly `N` finite numbers within the extent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct Coords<const N: usize>(pub [f32; N]);

impl<const N: usize> TryFrom<Vec<f32>> for Coords<N> {
    type Error = String;

    fn try_from(values: Vec<f32>) -> Result<Self, String> {
        let within = values.iter().all(|value| value.abs() <= MAX_EXTENT);
        let form = if N == 2 { "[x, z]" } else { "[x, y, z]" };
        let coords = values.try_into().ok().filter(|_| within);
        coords.map(Self).ok_or_else(|| format!("expected {form}, each a number from -{MAX_EXTENT} to {MAX_EXTENT}"))
    }
}

impl<const N: usize> From<Coords<N>> for Vec<f32> {
    fn from(coords: Coords<N>) -> Self {
        coords.0.to_vec()
    }
}

impl<const N: usize> Default for Coords<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl Coords<3> {
    pub fn get(self) -> Vec3 {
        self.0.into()
    }
}

impl Coords<2> {
    pub fn get(self) -> Vec2 {
        self.0.into()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Layout {
    /// Death below this height.
    pub abyss: f32,
    pub soft_ceiling: f32,
    /// Where the circle of `rounds` closes.
    pub center: Coords<2>,
    pub block: Vec<Block>,
    pub ramp: Vec<Ramp>,
    pub rail: Vec<RailPath>,
    pub spawn: Vec<Spawn>,
    pub dummy: Vec<Dummy>,
    pub grunt: Vec<Grunt>,
    pub station: Vec<Station>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            abyss: -15.0,
            soft_ceiling: 4.0,
            center: Coords::default(),
            block: Vec::new(),
            ramp: Vec::new(),
            rail: Vec::new(),
            spawn: Vec::new(),
            dummy: Vec::new(),
            grunt: Vec::new(),
            station: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub min: Coords<3>,
    pub max: Coords<3>,
    /// Degrees about the centre, from +x toward +z.
    #[serde(default)]
    pub yaw: f32,
}

/// A wedge that fills the box.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ramp {
    pub min: Coords<3>,
    pub max: Coords<3>,
    pub rises: Rises,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Rises {
    #[serde(rename = "+x", alias = "+X")]
    PlusX,
    #[serde(rename = "-x", alias = "-X")]
    MinusX,
    #[serde(rename = "+z", alias = "+Z")]
    PlusZ,
    #[serde(rename = "-z", alias = "-Z")]
    MinusZ,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RailPath {
    pub points: Vec<Coords<3>>,
    #[serde(default)]
    pub closed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    pub at: Coords<3>,
    pub team: Option<u8>,
}

/// A target in `practice`. With a damage it shoots at the nearest player in range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dummy {
    pub at: Coords<3>,
    pub damage: Option<f32>,
    /// Shots a second.
    pub rate: Option<f32>,
}

/// A melee enemy in `practice`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grunt {
    pub at: Coords<3>,
}

/// A label in the world.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Station {
    pub name: String,
    #[serde(default)]
    pub hint: String,
    pub at: Coords<3>,
}

/// A flaw at `key` unless `value` lies in `min..=max`.
pub fn require_within(value: f32, key: &str, min: f32, max: f32) -> Result<(), Flaw> {
    require((min..=max).contains(&value), key, format!("is {value}; it must be a number from {min} to {max}"))
}

impl Dummy {
    pub(super) fn check(&self) -> Result<(), Flaw> {
        require(self.damage.is_some() || self.rate.is_none(), "rate", "needs a `damage` beside it")?;
        self.damage.map_or(Ok(()), |damage| require_within(damage, "damage", 0.0, 100_000.0))?;
        self.rate.map_or(Ok(()), |rate| require_within(rate, "rate", 0.01, 20.0))
    }
}

impl RailPath {
    /// From point to point, in straight lines.
    pub(super) fn metres(&self) -> f32 {
        let next = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.closed));
        self.points.iter().zip(next).map(|(from, to)| from.get().distance(to.get())).sum()
    }
}
