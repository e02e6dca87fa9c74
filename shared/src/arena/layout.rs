//! An arena as its file describes it.

use serde::{Deserialize, Serialize};

use super::geometry::Geometry;
use crate::file::{Flaw, require};
use crate::math::{Vec2, Vec3};
use crate::time::Tick;

/// No coordinate is larger. Beyond it an `f32` is too coarse for the collision tolerance.
pub const MAX_EXTENT: f32 = 2000.0;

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

impl From<Vec3> for Coords<3> {
    fn from(point: Vec3) -> Self {
        Self(point.into())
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
    /// In place of every hunter's `body.step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f32>,
    /// The match's tick after which the movers set off.
    #[serde(skip_serializing_if = "is_default")]
    pub epoch: Tick,
    /// What has been imported from level files.
    #[serde(skip_serializing_if = "is_default")]
    pub geometry: Geometry,
    /// The level files that have yet to be imported.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub model: Vec<Model>,
    pub block: Vec<Block>,
    pub ramp: Vec<Ramp>,
    pub rail: Vec<RailPath>,
    pub spawn: Vec<Spawn>,
    pub dummy: Vec<Dummy>,
    pub grunt: Vec<Grunt>,
    pub station: Vec<Station>,
    pub pad: Vec<Pad>,
    pub portal: Vec<Portal>,
    pub hazard: Vec<Hazard>,
    pub mover: Vec<MoverPath>,
}

impl Layout {
    /// The keys at the top of an arena file.
    pub const KEYS: [&str; 18] = [
        "abyss",
        "soft_ceiling",
        "center",
        "step",
        "epoch",
        "geometry",
        "model",
        "block",
        "ramp",
        "rail",
        "spawn",
        "dummy",
        "grunt",
        "station",
        "pad",
        "portal",
        "hazard",
        "mover",
    ];
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            abyss: -15.0,
            soft_ceiling: 4.0,
            center: Coords::default(),
            step: None,
            epoch: 0,
            geometry: Geometry::default(),
            model: Vec::new(),
            block: Vec::new(),
            ramp: Vec::new(),
            rail: Vec::new(),
            spawn: Vec::new(),
            dummy: Vec::new(),
            grunt: Vec::new(),
            station: Vec::new(),
            pad: Vec::new(),
            portal: Vec::new(),
            hazard: Vec::new(),
            mover: Vec::new(),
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

/// A `.map`, `.glb` or `.gltf` file: scaled, turned, and then placed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub file: String,
    #[serde(default)]
    pub at: Coords<3>,
    #[serde(default)]
    pub yaw: f32,
    pub scale: Option<f32>,
}

/// A plane that cuts a volume's box: a normal that points out, and its distance from the origin.
pub type Cut = [f32; 4];

/// It throws a hunter to land at `to`, or else with `velocity`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pad {
    pub min: Coords<3>,
    pub max: Coords<3>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
    pub to: Option<Coords<3>>,
    /// How far the arc rises above the higher of its ends.
    pub height: Option<f32>,
    pub velocity: Option<Coords<3>>,
    /// Of the flight, in place of the hunter's heavy gravity.
    pub gravity: Option<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Portal {
    pub min: Coords<3>,
    pub max: Coords<3>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
    pub to: Coords<3>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hazard {
    pub min: Coords<3>,
    pub max: Coords<3>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
    /// A second.
    pub damage: f32,
}

/// A platform, where it starts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoverPath {
    pub min: Coords<3>,
    pub max: Coords<3>,
    /// Its shape, in place of the box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub geometry: Geometry,
    /// Offsets from where it starts.
    pub path: Vec<Coords<3>>,
    pub speed: f32,
    /// At each end.
    #[serde(default)]
    pub wait: f32,
    /// At the start and at each point of the path, in place of `wait`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<f32>,
    #[serde(default)]
    pub closed: bool,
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
