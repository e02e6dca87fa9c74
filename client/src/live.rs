//! A match being played: turns what the predicting client knows into the [`Scene`].

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use swoop_net::client::{ClientState, ReplayBuffer};
use swoop_shared::event::PlayerId;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::Tick;

use crate::admin::AdminClient;
use crate::embedded::Embedded;
use crate::frame::FrameSystems;
use crate::plan::Plan;
use crate::scene::{Own, Scene};

/// A correction fades from the picture with this half-life, in seconds.
const FADE_HALF_LIFE: f32 = 0.07;
/// A correction longer than this, in metres, is shown as the jump that it is.
const MAX_FADED: f32 = 4.0;

pub struct Live {
    pub plan: Plan,
    /// The host and admins have these.
    pub admin: Option<AdminClient>,
    pub server: Option<Embedded>,
    pub replay_buffer: ReplayBuffer,
    pub show_ghost: bool,
    /// Whom a spectator follows.
    pub watching: Option<PlayerId>,
    /// A hunter that has been picked, and that the server is adding.
    pub awaited_hunter: Option<String>,
    /// What is left of the corrections. It moves the picture, never the state.
    offset: Vec3,
    teleports: u8,
}

impl Live {
    pub fn new(plan: Plan, admin: Option<AdminClient>, server: Option<Embedded>) -> Self {
        let replay_buffer = ReplayBuffer::default();
        Self {
            plan,
            admin,
            server,
            replay_buffer,
            show_ghost: false,
            watching: None,
            awaited_hunter: None,
            offset: Vec3::ZERO,
            teleports: 0,
        }
    }

    /// How others join, if this is their host.
    pub fn invitation(&self) -> Option<String> {
        let server = self.server.as_ref()?;
        let password = server.secrets.password.as_ref()?;
        Some(format!(
            "Others join at this machine's address, port {}, with the password {password}",
            server.address.port()
        ))
    }

    /// One's own hunter a share of the way between its last two ticks, with the corrections still fading.
    fn own_pose(&mut self, client: &ClientState, share: f32, elapsed: f32) -> Option<Pose> {
        let ClientState { session, prediction, view, log, .. } = client;
        let (id, hunter, tuning) = (session.me?, prediction.hunter()?, &session.rules.tuning);
        let health = view.health() as f32 / tuning.hunter[hunter.kit].health;
        let [before, now] = [prediction.previous()?, hunter].map(|hunter| Pose::of(id, hunter, health, tuning));
        let between = before.toward(&now, share);

        let shift = log.correction.map_or(Vec3::ZERO, |correction| correction.shift);
        self.offset = (self.offset - shift) * 0.5_f32.powf(elapsed / FADE_HALF_LIFE);
        if std::mem::replace(&mut self.teleports, now.teleports) != now.teleports || self.offset.length() > MAX_FADED {
            self.offset = Vec3::ZERO;
        }
        // The newest state shows at once; only its place and heading are eased.
        let placed = if between.teleports == now.teleports { between } else { now };
        Some(Pose { pos: placed.pos + self.offset, facing: placed.facing, ..now })
    }

    fn scene(&mut self, client: &ClientState, share: f32, elapsed: f32) -> Scene {
        let ClientState { session, prediction, view, log, .. } = client;
        let own_pose = self.own_pose(client, share, elapsed);
        let mover_tick =
            if own_pose.is_some() { f64::from(prediction.tick()) - 1.0 + f64::from(share) } else { view.tick() };
        let mut poses = view.poses_at(mover_tick, &session.rules.arena);
        // While one is carried the server's pose is the true one, and it is already in the view.
        poses.retain(|pose| Some(pose.id) != session.me || pose.marks.contains(Marks::CARRIED));
        if poses.iter().all(|pose| Some(pose.id) != session.me) {
            poses.extend(own_pose);
        }
        let roster = &session.scoreboard.roster;
        let watched = self.watching.filter(|id| roster.contains_key(id));
        let ghost = if self.show_ghost { prediction.confirmed() } else { None };
        Scene {
            rules: Arc::clone(&session.rules),
            tick: view.tick() as Tick,
            mover_tick,
            state: session.scoreboard.state,
            roster: roster.clone(),
            elapsed,
            focus: session.me.or(watched).or(roster.keys().next().copied()),
            ghost: ghost.map(|(_, hunter)| hunter.pos).into_iter().collect(),
            own: prediction.hunter().map(|hunter| Own {
                hunter: *hunter,
                health: view.health(),
                bucket: view.bucket(),
            }),
            poses,
            events: log.events.clone(),
            areas: session.scoreboard.areas.values().copied().collect(),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(First, read_clock.before(TimeSystems)).add_systems(Update, advance.in_set(FrameSystems::Advance));
}

/// Bevy would take the time at which the renderer last finished, which is too old to time packets by.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

fn advance(
    (real, fixed): (Res<Time<Real>>, Res<Time<Fixed>>),
    client: ClientState,
    live: Option<NonSendMut<Live>>,
    mut commands: Commands,
) {
    let Some(mut live) = live else { return };
    live.replay_buffer.read(&client);
    commands.insert_resource(live.scene(&client, fixed.overstep_fraction(), real.delta_secs()));
}
