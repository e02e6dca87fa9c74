//! A match being played: runs the predicting client once a frame, and turns what it knows into the [`Scene`].

use bevy::prelude::*;
use swoop_server::Config;
use swoop_shared::event::PlayerId;
use swoop_shared::net::client::{Journal, Prediction, Remote, Session, Status, Tape, View};
use swoop_shared::net::join::{Address, Contact, Hello, JoinError, Refusal};
use swoop_shared::net::link::LinkSpec;
use swoop_shared::net::protocol::Request;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::Tick;

use crate::Stage;
use crate::controls::Controls;
use crate::embedded::Embedded;
use crate::orders::Orders;
use crate::scene::{Own, Scene};

/// A correction fades from the picture with this half-life, in seconds.
const FADE_HALF_LIFE: f32 = 0.07;
/// A correction longer than this, in metres, is shown as the jump that it is.
const MAX_FADED: f32 = 4.0;

#[derive(Clone)]
pub struct Plan {
    pub destination: Destination,
    pub hello: Hello,
    /// The hunter to ask for if `hello` names none, and the server has it.
    pub favourite: String,
    pub link: LinkSpec,
}

#[derive(Clone)]
pub enum Destination {
    Server {
        contact: Contact,
        admin_secret: Option<String>,
    },
    /// With an address, others can join it there.
    Embedded {
        config: Box<Config>,
        bind: Option<Address>,
    },
}

pub struct Live {
    pub plan: Plan,
    /// The host and admins have these.
    pub orders: Option<Orders>,
    pub tape: Tape,
    pub show_ghost: bool,
    /// `None` only while it is being dropped.
    remote: Option<Remote>,
    /// Whom a spectator follows.
    watching: Option<PlayerId>,
    /// What is left of the corrections. It moves the picture, never the state.
    offset: Vec3,
    teleports: u8,
    server: Option<Embedded>,
}

impl Live {
    pub fn start(plan: Plan) -> anyhow::Result<Self> {
        let (contact, admin_secret, server) = match plan.destination.clone() {
            Destination::Server { contact, admin_secret } => (contact, admin_secret, None),
            Destination::Embedded { config, bind } => {
                let server = Embedded::start(*config, bind)?;
                (
                    Contact { address: server.address.into(), secret: server.secrets.password.clone() },
                    server.secrets.admin.clone(),
                    Some(server),
                )
            }
        };
        let join = |hello: &Hello| {
            Remote::join(&contact, hello, plan.link, rand::random(), |_| Ok::<_, JoinError>(Controls::default()))
        };
        let remote = match join(&Hello {
            hunter: plan.hello.hunter.clone().or(Some(plan.favourite.clone())),
            ..plan.hello.clone()
        }) {
            Err(JoinError::Refused(_, Refusal::Invalid(_))) if plan.hello.hunter.is_none() => join(&plan.hello),
            joined => joined,
        };
        Ok(Self {
            remote: Some(remote?),
            orders: admin_secret.map(|secret| Orders::new(Contact { secret: Some(secret), ..contact })),
            plan,
            tape: Tape::default(),
            show_ghost: false,
            watching: None,
            offset: Vec3::ZERO,
            teleports: 0,
            server,
        })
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

    pub fn set_link(&mut self, link: LinkSpec) {
        self.plan.link = link;
        self.remote().set_link(link);
    }

    /// Has a spectator follow this player.
    pub fn watch(&mut self, player: PlayerId) {
        if self.plan.hello.spectate {
            self.watching = Some(player);
            self.session().request(Request::Watch(player));
        }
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
        let (watching, show_ghost) = (self.watching, self.show_ghost);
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
            elapsed,
            focus: session.me.or(watching.filter(|id| session.board.roster.contains_key(id))).or(session
                .board
                .roster
                .keys()
                .next()
                .copied()),
            ghost: client
                .get::<Prediction>()
                .confirmed()
                .filter(|_| show_ghost)
                .map(|(_, hunter)| hunter.pos)
                .into_iter()
                .collect(),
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
    app.add_systems(Update, advance.in_set(Stage::Advance));
}

fn advance(time: Res<Time<Real>>, live: Option<NonSendMut<Live>>, mut commands: Commands) {
    let Some(mut live) = live else { return };
    let before = live.session().status;
    let Live { remote: Some(remote), tape, .. } = &mut *live else { return };
    remote.update();
    tape.read(&remote.client);
    match live.session().status {
        status if status == before => {}
        Status::Lost(reason) => error!("disconnected: {reason}"),
        Status::Playing => info!("playing"),
        _ => {}
    }
    commands.insert_resource(live.scene(time.delta_secs()));
}
