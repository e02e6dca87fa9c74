//! The last few inputs, as each packet from a client repeats them: every one as a difference from the one before.

use std::time::Duration;

use bevy::ecs::entity::{EntityMapper, MapEntities};
use lightyear::input::input_buffer::{INPUT_BUFFER_CAPACITY, InputBuffer};
use lightyear::input::input_message::{ActionStateSequence, Compressed, message_start_tick};
use lightyear::prelude::Tick;
use lightyear::prelude::input::native::{ActionState, InputMarker};
use serde::{Deserialize, Serialize};

use super::bits::{Packer, Unpacker};
use crate::input::Input;

/// For the columns of [`Input::columns`].
const ORDERS: [u32; 8] = [1, 2, 2, 5, 5, 2, 1, 1];

/// A client's inputs by tick, which lightyear keeps for rollbacks.
pub type Inputs = InputBuffer<ActionState<Input>, Input>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct InputRun(pub Vec<Input>);

impl From<InputRun> for Vec<u8> {
    fn from(run: InputRun) -> Self {
        let (mut packer, mut last) = (Packer::default(), [0; 8]);
        packer.number(run.0.len() as u32, 2);
        for columns in run.0.iter().map(Input::columns) {
            packer.row(&std::mem::replace(&mut last, columns), &columns, &ORDERS);
        }
        packer.finish()
    }
}

impl TryFrom<Vec<u8>> for InputRun {
    type Error = &'static str;

    fn try_from(bytes: Vec<u8>) -> Result<Self, Self::Error> {
        let (mut unpacker, mut last) = (Unpacker::new(&bytes), [0; 8]);
        let count = unpacker
            .number(2)
            .filter(|count| (1..=INPUT_BUFFER_CAPACITY as u32).contains(count))
            .ok_or("too many inputs")?;
        let next = |_| {
            last = unpacker.row(&last, &ORDERS)?;
            Some(Input::from_columns(last))
        };
        (0..count).map(next).collect::<Option<_>>().map(Self).ok_or("the inputs end early")
    }
}

impl MapEntities for InputRun {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}

impl ActionStateSequence for InputRun {
    type Action = Input;
    type Snapshot = ActionState<Input>;
    type State = ActionState<Input>;
    type Marker = InputMarker<Input>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn get_snapshots_from_message(self, _: Duration) -> impl Iterator<Item = Compressed<Self::Snapshot>> {
        self.0.into_iter().map(|input| Compressed::Input(ActionState(input)))
    }

    fn build_from_input_buffer(buffer: &Inputs, count: usize, end_tick: Tick) -> Option<Self> {
        let ticks = message_start_tick(end_tick, count).max(buffer.start_tick?).0..=end_tick.0;
        let inputs: Vec<Input> =
            ticks.map(|tick| buffer.get(Tick(tick)).map_or_else(Input::default, |action| action.0)).collect();
        (!inputs.is_empty()).then_some(Self(inputs))
    }

    fn to_snapshot(state: &ActionState<Input>) -> Self::Snapshot {
        state.clone()
    }

    fn from_snapshot(state: &mut ActionState<Input>, snapshot: &Self::Snapshot) {
        *state = snapshot.clone();
    }
}
