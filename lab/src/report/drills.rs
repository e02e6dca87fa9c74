//! A drill for each mechanic: a small piece of arena, and a player who reacts to what its own client shows.
//!
//! They read the tuning rather than follow a script, so that they hold for any tuning, and press on the last tick
//! that the client believes in.

use std::sync::Arc;

use swoop_shared::arena::Arena;
use swoop_shared::arena::layout::{Block, Coords, Layout, MoverPath, Pad, Portal, RailPath};
use swoop_shared::event::Event;
use swoop_shared::game::Hit;
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::time::DT;
use swoop_shared::trial::GlideTicks;
use swoop_shared::tuning::{DashKind, PartId, Tuning};

/// How long a trial lasts, and when in it the server deals a drill's hit.
pub const TRIAL_TICKS: u32 = 100;
pub const HIT_TICK: u32 = 20;
/// How long a person's tap lasts.
const TAP: u32 = 5;
/// The most hunters that get dash rows.
const MAX_DASHERS: usize = 6;
/// Each drill has a lane along x. They are this far apart, out of each other's earshot.
const LANE: f32 = 50.0;
const MOVER_TOP: f32 = 0.25;

/// What a drill's player goes by.
pub struct DrillTick<'a> {
    pub tick: u32,
    /// How many ticks have ended with the hunter off the ground.
    pub airborne: u32,
    pub hunter: &'a Hunter,
    /// The client's.
    pub tuning: &'a Tuning,
}

#[derive(Clone)]
pub struct Drill {
    pub name: String,
    pub kit: PartId,
    /// The height and the speed along the lane at which the hunter starts.
    pub height: f32,
    pub speed: f32,
    pub hit: Option<Hit>,
    /// The event that shows that the move was made.
    pub goal: Event,
    pub play: Arc<dyn Fn(&DrillTick) -> Input + Send + Sync>,
    ground: Ground,
}

#[derive(Clone, Copy)]
enum Ground {
    Level,
    /// The floor ends a little way ahead.
    Ledge,
    /// A block from one height to another, a little way ahead.
    Block(f32, f32),
    /// A rail at a height, from this far ahead.
    Rail(f32, f32),
    /// Each a little way ahead.
    Pad,
    Portal,
    /// A mover that goes from side to side, just above the floor, from one distance ahead to another.
    Mover(f32, f32),
}

fn hold(button: Buttons, down: bool) -> Input {
    Input::new(if down { button } else { Buttons::empty() }, Vec2::X, Vec2::X * 10.0)
}

fn tap_at(button: Buttons, tick: u32) -> impl Fn(&DrillTick) -> Input {
    move |now| hold(button, (tick..tick + TAP).contains(&now.tick))
}

impl Drill {
    fn new(name: &str, kit: PartId, goal: Event, play: impl Fn(&DrillTick) -> Input + Send + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            kit,
            height: 0.0,
            speed: 0.0,
            hit: None,
            goal,
            play: Arc::new(play),
            ground: Ground::Level,
        }
    }

    pub fn start(&self, lane: usize) -> Vec3 {
        Vec3::new(0.0, self.height, lane_z(lane))
    }
}

pub fn all(tuning: &Tuning) -> Vec<Drill> {
    let kit = tuning.find_playable("shiv").ok().or(tuning.playable().next()).unwrap_or_default();
    [on_foot(tuning, kit), dashes(tuning), on_rails(tuning, kit), on_features(kit), under_fire(tuning, kit)].concat()
}

fn on_foot(tuning: &Tuning, kit: PartId) -> Vec<Drill> {
    let jump = |down: bool| hold(Buttons::JUMP, down);
    let buffered = move |now: &DrillTick| {
        let soon = -now.hunter.vel.y * now.hunter.moves(now.tuning).jump.buffer_ticks.0 * DT;
        jump(now.hunter.pos.y < soon && now.tick < 40)
    };
    let coyote = move |now: &DrillTick| {
        jump(now.airborne >= u32::from(now.hunter.moves(now.tuning).jump.coyote_ticks.get()) && now.airborne > 0)
    };
    let glide = move |now: &DrillTick| jump((10..30).contains(&now.tick) || now.tick >= 35);
    let ledge = tuning.hunter[kit].moves.body.step + tuning.hunter[kit].moves.mantle.mini_reach * 0.4;
    vec![
        Drill { height: 4.0, ..Drill::new("Jump buffer", kit, Event::Jump, buffered) },
        Drill { ground: Ground::Ledge, ..Drill::new("Coyote", kit, Event::Jump, coyote) },
        Drill {
            ground: Ground::Block(1.1, 4.0),
            ..Drill::new("Duck-slide", kit, Event::Slide, move |now| jump((1.5..2.5).contains(&now.hunter.pos.x)))
        },
        Drill {
            ground: Ground::Block(0.0, 2.5),
            ..Drill::new("Mantle", kit, Event::Mantle, move |now| jump((1.5..2.5).contains(&now.hunter.pos.x)))
        },
        Drill {
            ground: Ground::Block(0.0, ledge),
            ..Drill::new("Mini-mantle", kit, Event::MiniMantle, tap_at(Buttons::JUMP, 40))
        },
        Drill::new("Glide", kit, Event::GlideOpen, glide),
        Drill { height: 11.0, ..Drill::new("Swoop", kit, Event::Swoop, move |now| jump(now.tick >= 5)) },
    ]
}

fn dashes(tuning: &Tuning) -> Vec<Drill> {
    let mut drills = Vec::new();
    for kit in tuning.playable().take(MAX_DASHERS) {
        let (name, Some(dash)) = (tuning.hunter.name(kit), tuning.hunter[kit].dash.id()) else { continue };
        let (title, goal) = if tuning.dash[dash].kind == DashKind::Teledash {
            ("Teledash", Event::Teledash)
        } else {
            ("Dash", Event::Dash)
        };
        drills.push(Drill::new(&format!("{title} ({name})"), kit, goal, tap_at(Buttons::DASH, 10)));
        drills.extend(GlideTicks::of(tuning, kit).map(|ticks| {
            let open = 10 + ticks.best().0 as u32;
            let play = move |now: &DrillTick| {
                hold(tap_at(Buttons::DASH, 10)(now).buttons | hold(Buttons::JUMP, now.tick >= open).buttons, true)
            };
            Drill::new(&format!("Dash + glide ({name})"), kit, Event::DashGlide, play)
        }));
    }
    drills
}

fn on_rails(tuning: &Tuning, kit: PartId) -> Vec<Drill> {
    let leap = |aim: Vec2| {
        move |now: &DrillTick| {
            Input::new(hold(Buttons::JUMP, (10..30).contains(&now.tick)).buttons, Vec2::ZERO, aim * 10.0)
        }
    };
    let riding = |drill: Drill| Drill {
        height: 2.0,
        speed: tuning.hunter[kit].moves.rail.speed,
        ground: Ground::Rail(2.0, -30.0),
        ..drill
    };
    let board = |now: &DrillTick| {
        hold(Buttons::JUMP, now.tick >= 10 && now.hunter.mode != Mode::Ground || (10..10 + TAP).contains(&now.tick))
    };
    vec![
        Drill { ground: Ground::Rail(2.0, 4.0), ..Drill::new("Rail attach", kit, Event::RailAttach, board) },
        riding(Drill::new("Rail leap", kit, Event::RailJump, leap(Vec2::ONE))),
        riding(Drill::new("Switchback", kit, Event::Switchback, leap(Vec2::NEG_X))),
    ]
}

fn on_features(kit: PartId) -> Vec<Drill> {
    let run = |_: &DrillTick| hold(Buttons::empty(), false);
    let jump_on_the_spot = |now: &DrillTick| Input::new(tap_at(Buttons::JUMP, 60)(now).buttons, Vec2::ZERO, Vec2::X);
    let on_mover =
        |name: &str, ground: Ground, drill: Drill| Drill { name: name.to_owned(), ground, height: MOVER_TOP, ..drill };
    let hop = Drill::new("", kit, Event::Land, tap_at(Buttons::JUMP, 20));
    vec![
        Drill { ground: Ground::Pad, ..Drill::new("Pad", kit, Event::Pad, run) },
        Drill { ground: Ground::Portal, ..Drill::new("Portal", kit, Event::Portal, run) },
        Drill { height: 0.0, ..on_mover("Boarding a mover", Ground::Mover(3.0, 20.0), hop.clone()) },
        on_mover("Riding a mover", Ground::Mover(-3.0, 3.0), Drill::new("", kit, Event::Land, jump_on_the_spot)),
        on_mover("Leaving a mover", Ground::Mover(-3.0, 3.0), hop),
    ]
}

fn under_fire(tuning: &Tuning, kit: PartId) -> Vec<Drill> {
    let slows = &tuning.hit_slow;
    let struck = |name: &str, goal: Event, hit: Hit| Drill {
        hit: Some(hit),
        ..Drill::new(name, kit, goal, |_| hold(Buttons::empty(), false))
    };
    vec![
        struck("Minor slow", Event::MinorSlow, Hit::plain(0, slows.bucket + 1.0)),
        struck("Major slow", Event::MajorSlow, Hit::plain(0, slows.major_hit)),
        struck("Knockback", Event::Knockback, Hit { way: Vec2::NEG_X, knockback: 9.0, ..Hit::plain(0, 1.0) }),
        Drill {
            height: 3.5,
            play: Arc::new(|now| hold(Buttons::JUMP, now.tick >= 2)),
            ..struck("Spike", Event::Spike, Hit::plain(0, 1.0))
        },
    ]
}

fn lane_z(lane: usize) -> f32 {
    (lane as f32 - 18.0) * LANE
}

/// An arena with a lane for each drill.
pub fn arena(drills: &[Drill]) -> Arena {
    const AHEAD: f32 = 3.0;
    let mut layout = Layout::default();
    for (lane, drill) in drills.iter().enumerate() {
        let z = lane_z(lane);
        let block = |x: [f32; 2], y: [f32; 2]| Block {
            min: Coords([x[0], y[0], z - 20.0]),
            max: Coords([x[1], y[1], z + 20.0]),
            yaw: 0.0,
        };
        layout
            .block
            .push(block([-60.0, 90.0], if matches!(drill.ground, Ground::Ledge) { [-4.0, -3.0] } else { [-1.0, 0.0] }));
        let Block { min, max, .. } = block([AHEAD, AHEAD + 1.0], [0.0, 2.0]);
        match drill.ground {
            Ground::Level => {}
            Ground::Pad => layout.pad.push(Pad { min, max, to: Some(Coords([20.0, 0.0, z])), ..Pad::default() }),
            Ground::Portal => layout.portal.push(Portal { min, max, cuts: Vec::new(), to: Coords([30.0, 0.0, z]) }),
            Ground::Mover(from, to) => {
                let Block { min, max, .. } = block([from, to], [-0.5, MOVER_TOP]);
                layout.mover.push(MoverPath {
                    min,
                    max,
                    path: vec![Coords([0.0, 0.0, 7.0])],
                    speed: 3.0,
                    wait: 0.2,
                    ..MoverPath::default()
                });
            }
            Ground::Ledge => layout.block.push(block([-60.0, AHEAD], [-3.0, 0.0])),
            Ground::Block(bottom, top) => layout.block.push(block([AHEAD, AHEAD + 5.0], [bottom, top])),
            Ground::Rail(y, from) => {
                layout.rail.push(RailPath { points: vec![Coords([from, y, z]), Coords([60.0, y, z])], closed: false })
            }
        }
    }
    Arena::new(layout).expect("the lanes are within the arena's limits")
}
