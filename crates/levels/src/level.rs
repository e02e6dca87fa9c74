//! What an importer has found, in metres with y up, and how it is placed in an arena.

use std::collections::BTreeMap;

use swoop_shared::arena::geometry::{Facet, Geometry, MAX_TRIANGLES, Surface};
use swoop_shared::arena::layout::{
    Coords, Cut, Dummy, Grunt, Hazard, Layout, MAX_EXTENT, MoverPath, Pad, Portal, RailPath, Spawn, Station,
};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};

/// The most kinds of thing that are named as left out.
const MAX_NAMED: usize = 8;
/// A volume that was drawn flat is made this thick.
const THINNEST: f32 = 0.05;

#[derive(Default)]
pub struct Level {
    /// All but its geometry and its movers.
    pub layout: Layout,
    pub facets: Vec<Facet>,
    pub movers: Vec<(MoverPath, Vec<Facet>)>,
    /// The heights that it gives itself.
    pub abyss: Option<f32>,
    pub soft_ceiling: Option<f32>,
    /// How many of each kind of thing.
    pub left_out: BTreeMap<String, usize>,
}

/// A box, cut by planes.
#[derive(Clone)]
pub struct Volume {
    pub min: Coords<3>,
    pub max: Coords<3>,
    pub cuts: Vec<Cut>,
}

impl Volume {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let [min, max] = bounds(points);
        Self { min: min.into(), max: max.max(min + THINNEST).into(), cuts: Vec::new() }
    }

    pub fn pad(self) -> Pad {
        Pad { min: self.min, max: self.max, cuts: self.cuts, ..Pad::default() }
    }

    pub fn portal(self, to: Vec3) -> Portal {
        Portal { min: self.min, max: self.max, cuts: self.cuts, to: to.into() }
    }

    pub fn hazard(self, damage: f32) -> Hazard {
        Hazard { min: self.min, max: self.max, cuts: self.cuts, damage }
    }
}

pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

pub fn corners(facets: &[Facet]) -> impl Iterator<Item = Vec3> {
    facets.iter().flat_map(|facet| facet.corners)
}

/// Scales, turns and then moves.
#[derive(Clone, Copy)]
pub struct Placement {
    pub at: Vec3,
    /// Where +x goes.
    pub axis: Vec2,
    pub scale: f32,
}

impl Placement {
    fn turn(self, way: Vec3) -> Vec3 {
        at_height(self.axis.rotate(way.xz()), way.y)
    }

    fn offset(self, offset: Coords<3>) -> Coords<3> {
        (self.turn(offset.get()) * self.scale).into()
    }

    fn point(self, point: Coords<3>) -> Coords<3> {
        (self.at + self.offset(point).get()).into()
    }

    fn volume(self, min: Coords<3>, max: Coords<3>, cuts: &[Cut]) -> Volume {
        let (min, max) = (min.get(), max.get());
        let corners = [min, min.with_x(max.x), max.with_x(min.x), max].map(|corner| self.point(corner.into()).get());
        let is_askew = self.axis.abs().min_element() > 1e-4;
        let sides =
            [[1.0, 0.0, 0.0, max.x], [-1.0, 0.0, 0.0, -min.x], [0.0, 0.0, 1.0, max.z], [0.0, 0.0, -1.0, -min.z]];
        let cut = |&[x, y, z, distance]: &Cut| {
            let normal = self.turn(Vec3::new(x, y, z));
            [normal.x, normal.y, normal.z, distance * self.scale + normal.dot(self.at)]
        };
        Volume {
            cuts: cuts.iter().chain(sides.iter().filter(|_| is_askew)).map(cut).collect(),
            ..Volume::around(corners)
        }
    }

    /// Brushes are numbered on from `first_brush`.
    fn facets(self, facets: &[Facet], first_brush: u32) -> impl Iterator<Item = Facet> {
        facets.iter().map(move |Facet { corners, surface }| Facet {
            corners: corners.map(|corner| self.point(corner.into()).get()),
            surface: Surface { brush: surface.brush.map(|number| number + first_brush), ..*surface },
        })
    }
}

impl Level {
    pub fn leave_out(&mut self, kind: &str) {
        *self.left_out.entry(format!("{:.40}", kind.escape_debug().to_string())).or_default() += 1;
    }

    /// Refuses a level that would have too many triangles with this many more.
    pub fn make_room(&self, triangles: usize) -> Result<(), String> {
        let of_movers: usize = self.movers.iter().map(|(_, facets)| facets.len()).sum();
        let fits = triangles.saturating_add(self.facets.len() + of_movers) <= MAX_TRIANGLES;
        fits.then_some(()).ok_or_else(|| {
            format!("has more than the limit of {MAX_TRIANGLES} triangles; simplify it, or leave its scenery out")
        })
    }

    pub fn add(&mut self, model: &Level, place: Placement) -> Result<(), String> {
        self.make_room(model.facets.len() + model.movers.iter().map(|(_, facets)| facets.len()).sum::<usize>())?;
        self.facets.extend(place.facets(&model.facets, self.facets.len() as u32));
        for (mover, facets) in &model.movers {
            let path = mover.path.iter().map(|offset| place.offset(*offset)).collect();
            self.movers.push((
                MoverPath { path, speed: mover.speed * place.scale, ..mover.clone() },
                place.facets(facets, 0).collect(),
            ));
        }
        let (own, new) = (&mut self.layout, &model.layout);
        own.step = own.step.or(new.step.map(|step| (step * place.scale).min(1.0)));
        own.spawn.extend(new.spawn.iter().map(|spawn| Spawn { at: place.point(spawn.at), ..*spawn }));
        own.dummy.extend(new.dummy.iter().map(|dummy| Dummy { at: place.point(dummy.at), ..*dummy }));
        own.grunt.extend(new.grunt.iter().map(|grunt| Grunt { at: place.point(grunt.at) }));
        own.station
            .extend(new.station.iter().map(|station| Station { at: place.point(station.at), ..station.clone() }));
        own.rail.extend(
            new.rail
                .iter()
                .map(|rail| RailPath { points: rail.points.iter().map(|at| place.point(*at)).collect(), ..*rail }),
        );
        own.hazard.extend(
            new.hazard.iter().map(|hazard| place.volume(hazard.min, hazard.max, &hazard.cuts).hazard(hazard.damage)),
        );
        own.portal.extend(
            new.portal
                .iter()
                .map(|portal| place.volume(portal.min, portal.max, &portal.cuts).portal(place.point(portal.to).get())),
        );
        own.pad.extend(new.pad.iter().map(|pad| Pad {
            to: pad.to.map(|to| place.point(to)),
            height: pad.height.map(|height| height * place.scale),
            // Under the same gravity, a flight grows with the square of the speed.
            velocity: pad.velocity.map(|velocity| (place.turn(velocity.get()) * place.scale.sqrt()).into()),
            gravity: pad.gravity,
            ..place.volume(pad.min, pad.max, &pad.cuts).pad()
        }));
        let height = |height: f32| place.at.y + height * place.scale;
        self.abyss = self.abyss.or(model.abyss.map(height));
        self.soft_ceiling = self.soft_ceiling.or(model.soft_ceiling.map(height));
        Ok(())
    }

    /// One line, if anything was left out.
    pub fn omissions(&self) -> Option<String> {
        let mut kinds: Vec<(&String, &usize)> = self.left_out.iter().collect();
        kinds.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let others: usize = kinds.iter().skip(MAX_NAMED).map(|(_, count)| **count).sum();
        let named = kinds.iter().take(MAX_NAMED).map(|(kind, count)| format!("{count} {kind}"));
        let list: Vec<String> = named.chain((others > 0).then(|| format!("and {others} more"))).collect();
        (!list.is_empty()).then(|| format!("left out {}", list.join(", ")))
    }

    /// The layout, with the geometry packed into it.
    pub fn into_layout(self) -> Result<Layout, String> {
        let pack = |facets: &[Facet]| match corners(facets)
            .find(|corner| !corner.is_finite() || corner.abs().max_element() > MAX_EXTENT)
        {
            Some(corner) => Err(format!(
                "reaches to {corner:.0}, but must stay within {MAX_EXTENT} m of the origin; check its scale"
            )),
            None => Ok(Geometry::pack(facets)),
        };
        let mut layout = Layout { geometry: pack(&self.facets)?, ..self.layout };
        for (mover, facets) in self.movers {
            let Volume { min, max, .. } = Volume::around(corners(&facets));
            layout.mover.push(MoverPath { min, max, geometry: pack(&facets)?, ..mover });
        }
        Ok(layout)
    }
}
