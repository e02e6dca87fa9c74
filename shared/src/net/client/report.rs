//! Sends the server one [`Report`] for each frame that has news.

use bevy::prelude::*;
use lightyear::input::input_buffer::INPUT_BUFFER_CAPACITY;
use lightyear::input::input_message::ActionStateSequence;
use lightyear::prelude::client::input::InputSystems;
use lightyear::prelude::{Connected, MessageSender, SyncSystems, SyncedLocalTimeline};

use super::View;
use super::lead::Copies;
use crate::net::inputs::{InputRun, Inputs};
use crate::net::protocol::{Report, Unreliable};
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    // Lightyear's own message would name its entity and keep the acknowledgement apart, for a sixth more upload.
    app.configure_sets(PostUpdate, InputSystems::PrepareInputMessage.run_if(|| false))
        .add_systems(PostUpdate, send.after(SyncSystems::Sync).before(InputSystems::CleanUp));
}

fn send(
    timeline: Option<SyncedLocalTimeline>,
    (view, copies): (Res<View>, Res<Copies>),
    buffer: Option<Single<&Inputs>>,
    mut sender: Single<&mut MessageSender<Report>, With<Connected>>,
    mut reported: Local<Tick>,
) {
    let inputs = buffer.zip(timeline).map(|(buffer, timeline)| (buffer, timeline.tick()));
    // Without inputs to send, the news is a frame to acknowledge.
    let newest = inputs.as_ref().map_or(view.newest(), |(_, tick)| tick.0);
    let fresh = newest.abs_diff(std::mem::replace(&mut reported, newest)) as usize;
    if fresh > 0 {
        let count = (fresh - 1 + copies.0).min(INPUT_BUFFER_CAPACITY);
        let inputs =
            inputs.and_then(|(buffer, tick)| Some((tick.0, InputRun::build_from_input_buffer(&buffer, count, tick)?)));
        sender.send::<Unreliable>(Report { ack: view.ack(), inputs });
    }
}
