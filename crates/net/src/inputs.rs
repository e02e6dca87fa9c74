//! The inputs that a packet from a client carries: every one as a difference from the one before.

use serde::{Deserialize, Serialize};
use swoop_shared::input::Input;

use crate::bits::{Packer, Unpacker};

/// For the columns of [`Input::columns`].
const ORDERS: [u32; 8] = [1, 2, 2, 5, 5, 2, 1, 1];

/// The most inputs in a run.
pub const MAX_INPUTS: usize = 96;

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
        let count =
            unpacker.number(2).filter(|count| (1..=MAX_INPUTS as u32).contains(count)).ok_or("too many inputs")?;
        let next = |_| {
            last = unpacker.row(&last, &ORDERS)?;
            Some(Input::from_columns(last))
        };
        (0..count).map(next).collect::<Option<_>>().map(Self).ok_or("the inputs end early")
    }
}
