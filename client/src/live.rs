//! A match being played: runs the predicting client once a frame, and turns what it knows into the [`Scene`].

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use swoop_server::Config;
use swoop_shared::net::client::{Journal, Prediction, Remote, Session, Status, View};
use swoop_shared::net::join::{Address, Hello};
use swoop_shared::net::link::LinkSpec;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::Tick;

use crate::Stage;
use crate::controls::Controls;
use crate::embedded::Embedded;
use crate::scene::{Own, Scene};

/// A correction fades from the picture with this half-life, in seconds.
const FADE_HALF_LIFE: f32 = 0.07;
/// A correction longer than this, in metres, is shown as the jump that it is.
const MAX_FADED: f32 = 4.0;

#[derive(Clone)]
pub struct Plan {
    pub destination: Destination,
    pub hello: Hello,
    pub link: LinkSpec,
}

#[derive(Clone)]
pub enum Destination {
    Server(Address),
    Embedded(Box<Config>),
}

pub struct Live {
    /// `None` only while it is being dropped.
    remote: Option<Remote>,
    /// What is left of the corrections. It moves the picture, never the state.
    offset: Vec3,
    teleports: u8,
    _server: Option<Embedded>,
}

impl Live {
    pub fn start(plan: Plan) -> anyhow::Result<Self> {
        let (address, server) = match plan.destination {
            Destination::Server(address) => (address, None),
            Destination::Embedded(config) => {
                let server = Embedded::start(*config, &SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into())?;
                (server.address.into(), Some(server))
            }
        };
        let remote =
            Remote::join(&address, &plan.hello, plan.link, rand::random(), |_| anyhow::Ok(Controls::default()))?;
        Ok(Self { remote: Some(remote), offset: Vec3::ZERO, teleports: 0, _server: server })
    }

    pub fn remote(&mut self) -> &mut Remote {
        self.remote.as_mut().expect("it is taken only on drop")
    }

    pub fn session(&mut self) -> &mut Session {
        self.remote().client.get_mut()
    }

    /// One's own hunter between its last two ticks, with the corrections still fading.
    fn own_pose(&mut self, elapsed: f32) -> Option<Pose> {
        let client = &self.remote.as_ref()?.client;
        let (session, prediction) = (client.get::<Session>(), client.get::<Prediction>());
        let (id, hunter, tuning) = (session.me?, prediction.hunter()?, &session.rules.tuning);
        let health = client.get::<View>().health() as f32 / tuning.hunter[hunter.kit].health;
        let [before, now] = [prediction.previous()?, hunter].map(|hunter| Pose::of(id, hunter, health, tuning));
        let between = before.toward(&now, client.get::<Time<Fixed>>().overstep_fraction());

        let shift = client.get::<Journal>().correction.map_or(Vec3::ZERO, |correction| correction.shift);
        self.offset = (self.offset - shift) * 0.5_f32.powf(elapsed / FADE_HALF_LIFE);
        if std::mem::replace(&mut self.teleports, now.teleports) != now.teleports || self.offset.length() > MAX_FADED {
            self.offset = Vec3::ZERO;
        }
        // The newest state shows at once; only its place and heading are eased.
        let placed = if between.teleports == now.teleports { between } else { now };
        Some(Pose { pos: placed.pos + self.offset, facing: placed.facing, ..now })
    }

    fn scene(&mut self, elapsed: f32) -> Scene {
        let own_pose = self.own_pose(elapsed);
        let client = &self.remote().client;
        let (session, view) = (client.get::<Session>(), client.get::<View>());
        let mut poses = view.poses().to_vec();
        // While one is carried the server's pose is the true one, and it is already in the view.
        poses.retain(|pose| Some(pose.id) != session.me || pose.marks.contains(Marks::CARRIED));
        if poses.iter().all(|pose| Some(pose.id) != session.me) {
            poses.extend(own_pose);
        }
        Scene {
            rules: session.rules.clone(),
            tick: view.tick() as Tick,
            standing: session.board.standing,
            roster: session.board.roster.clone(),
            focus: session.me,
            own: client.get::<Prediction>().hunter().map(|hunter| Own {
                hunter: *hunter,
                health: view.health(),
                bucket: view.bucket(),
            }),
            poses,
            happenings: client.get::<Journal>().happenings.clone(),
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        drop(self.remote.take().map(|remote| remote.leave().join()));
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, advance.in_set(Stage::Network));
}

fn advance(time: Res<Time<Real>>, mut live: NonSendMut<Live>, mut commands: Commands) {
    let before = live.session().status;
    live.remote().update();
    match live.session().status {
        status if status == before => {}
        Status::Lost(reason) => error!("disconnected: {reason}"),
        Status::Playing => info!("playing"),
        _ => {}
    }
    commands.insert_resource(live.scene(time.delta_secs()));
}
