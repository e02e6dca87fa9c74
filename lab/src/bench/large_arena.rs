//! A large input for timing.

use swoop_shared::arena::built_in;
use swoop_shared::arena::layout::{Coords, Layout};
use swoop_shared::file::Source;

/// The file of an arena that is `expanse` this many times, side by side.
pub fn tiled_expanse(tiles: u8) -> Source {
    const PITCH: f32 = 240.0;
    let one: Layout = toml::from_str(built_in("expanse").expect("a built-in arena").text()).expect("it is valid");
    let mut all = Layout::default();
    for tile in 0..tiles {
        let mut copy = one.clone();
        let blocks = copy.block.iter_mut().flat_map(|block| [&mut block.min, &mut block.max]);
        let ramps = copy.ramp.iter_mut().flat_map(|ramp| [&mut ramp.min, &mut ramp.max]);
        let rails = copy.rail.iter_mut().flat_map(|rail| &mut rail.points);
        let spawns = copy.spawn.iter_mut().map(|spawn| &mut spawn.at);
        for Coords([x, _, z]) in blocks.chain(ramps).chain(rails).chain(spawns) {
            (*x, *z) = (*x + f32::from(tile % 4) * PITCH, *z + f32::from(tile / 4) * PITCH);
        }
        all.block.extend(copy.block);
        all.ramp.extend(copy.ramp);
        all.rail.extend(copy.rail);
        all.spawn.extend(copy.spawn);
    }
    Source::new("tiled", toml::to_string(&all).expect("a layout is plain data"))
}
