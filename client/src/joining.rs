//! Joining a match, and leaving it for another, for the menu or for good.
//!
//! Leaving takes a frame: the goodbye is queued at its start, sent with its packets, and the rest happens at its end.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use swoop_net::client::{self, Session, Status};
use swoop_net::join::{Endpoint, Hello, JoinError, Refusal, Watch};
use swoop_net::udp::{self, Connection};

use crate::admin::AdminClient;
use crate::embedded::Embedded;
use crate::frame::FrameSystems;
use crate::live::Live;
use crate::plan::{Destination, Plan};
use crate::ui::{Panels, Trouble};
use crate::viewer::Viewer;

/// Where the next frame goes.
#[derive(Resource)]
pub enum Next {
    Play(Plan),
    Menu,
    Quit,
}

/// A place in a match, which the app has yet to take.
pub struct Joined {
    live: Live,
    connection: Connection,
}

/// A server that is being asked for a place, on a thread. Removing this gives that up.
#[derive(Resource)]
pub struct Joining {
    plan: Plan,
    /// The percentage of the level that has come.
    percent: Arc<AtomicU32>,
    thread: Option<JoinHandle<anyhow::Result<Joined>>>,
}

impl Joining {
    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }
}

/// The match is left at the end of this frame, for this one if any.
struct Leaving(Option<Joined>);

impl Joined {
    /// Starts any embedded server, and waits for the server's answer.
    pub fn open(plan: Plan, watch: Watch) -> anyhow::Result<Self> {
        let (contact, admin_secret, server) = match plan.destination.clone() {
            Destination::Server { contact, admin_secret } => (contact, admin_secret, None),
            Destination::Embedded { mut config, bind } => {
                config.rules =
                    Arc::new(config.rules_with_hunter(plan.hello.hunter.as_ref().unwrap_or(&plan.favourite))?);
                let server = Embedded::start(*config, bind)?;
                let contact = Endpoint { address: server.address.into(), secret: server.secrets.password.clone() };
                (contact, server.secrets.admin.clone(), Some(server))
            }
        };
        let join = |hello: &Hello| Connection::open_watched(&contact, hello, &plan.link, rand::random(), watch);
        let hunter = plan.hello.hunter.clone().or(Some(plan.favourite.clone()));
        let connection = match join(&Hello { hunter, ..plan.hello.clone() }) {
            Err(JoinError::Refused(_, Refusal::Invalid(_))) if plan.hello.hunter.is_none() => join(&plan.hello),
            joined => joined,
        }?;
        let admin = admin_secret.map(|secret| AdminClient::new(Endpoint { secret: Some(secret), ..contact }));
        Ok(Self { live: Live::new(plan, admin, server), connection })
    }

    pub fn enter(self, world: &mut World) {
        if let Some(invitation) = self.live.invitation() {
            world.resource_mut::<Panels>().tell(invitation);
        }
        world.remove_resource::<Viewer>();
        world.insert_non_send(self.live);
        self.connection.start(world);
    }
}

pub fn plugin(app: &mut App) {
    let is_closing = on_message::<AppExit>.or_else(on_message::<WindowCloseRequested>);
    app.add_systems(First, (go_next.run_if(resource_exists::<Next>), await_answer.run_if(resource_exists::<Joining>)))
        .add_systems(Update, follow_status.in_set(FrameSystems::Advance))
        .add_systems(
            PostUpdate,
            (|world: &mut World| leave(world, None)).before(client::SendPackets).run_if(is_closing),
        )
        .add_systems(Last, finish_leaving);
}

fn go_next(world: &mut World) {
    match world.remove_resource::<Next>() {
        Some(Next::Play(plan)) => play(plan, world),
        Some(Next::Menu) => leave(world, None),
        Some(Next::Quit) => drop(world.write_message(AppExit::Success)),
        None => {}
    }
}

/// The match being played goes on if the new one cannot start, unless it holds the port that the new one needs.
fn play(plan: Plan, world: &mut World) {
    if let (Destination::Embedded { bind: Some(_), .. }, Some(mut live)) =
        (&plan.destination, world.get_non_send_mut::<Live>())
    {
        live.server = None;
        leave(world, None);
    }
    let percent = Arc::new(AtomicU32::new(0));
    let (wanted, asked) = (Arc::downgrade(&percent), plan.clone());
    let watch = move |share: f32| {
        wanted.upgrade().inspect(|percent| percent.store((share * 100.0) as u32, Ordering::Relaxed)).is_some()
    };
    world.insert_resource(Joining { plan, percent, thread: Some(thread::spawn(move || Joined::open(asked, &watch))) });
}

fn await_answer(world: &mut World) {
    let Some(thread) = world.resource_mut::<Joining>().thread.take_if(|thread| thread.is_finished()) else { return };
    let Some(Joining { plan, .. }) = world.remove_resource() else { return };
    let joined = thread.join().unwrap_or_else(|_| Err(anyhow::anyhow!("joining failed")));
    let mut panels = world.resource_mut::<Panels>();
    panels.menu = false;
    panels.trouble =
        joined.as_ref().err().map(|error| Trouble { why: format!("Cannot play: {error}."), again: Some(plan) });
    if let Ok(joined) = joined {
        leave(world, Some(joined));
    }
}

fn leave(world: &mut World, next: Option<Joined>) {
    client::disconnect(world);
    world.insert_non_send(Leaving(next));
}

fn finish_leaving(world: &mut World) {
    let Some(Leaving(next)) = world.remove_non_send::<Leaving>() else { return };
    drop(udp::close(world).map(|goodbye| goodbye.join()));
    world.remove_non_send::<Live>();
    if let Some(joined) = next {
        joined.enter(world);
    }
}

fn follow_status(
    session: Res<Session>,
    (live, leaving): (Option<NonSend<Live>>, Option<NonSend<Leaving>>),
    mut last: Local<Option<Status>>,
    mut panels: ResMut<Panels>,
    mut commands: Commands,
) {
    let changed = last.replace(session.status) != Some(session.status);
    let (Some(live), None, true) = (live, leaving, changed) else { return };
    match session.status {
        Status::Playing => info!("playing"),
        Status::Lost(reason) => {
            error!("disconnected: {reason}");
            panels.trouble = Some(Trouble { why: format!("Disconnected: {reason}."), again: Some(live.plan.clone()) });
            commands.insert_resource(Next::Menu);
        }
        Status::Connecting | Status::Syncing => {}
    }
}
