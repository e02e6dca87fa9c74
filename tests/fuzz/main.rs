//! Feeds libFuzzer's inputs to each parser that Swoop has of its own. The first byte picks one. `scripts/fuzz` runs it.

#![no_main]

use std::path::Path;
use std::sync::{Arc, LazyLock};

use swoop_lab::scenario::Scenario;
use swoop_net::authoritative::AuthoritativeState;
use swoop_net::join::Address;
use swoop_net::link::{LinkSpec, PingLog};
use swoop_net::protocol::{InputPacket, ServerMessage};
use swoop_net::snapshot::{Snapshot, unpack_poses};
use swoop_net::workarounds::filter::{MessageRule, PacketFilter};
use swoop_replay::{Replay, Rerun};
use swoop_shared::arena::Arena;
use swoop_shared::event::Events;
use swoop_shared::file::Source;
use swoop_shared::input::Input;
use swoop_shared::pose::Pose;
use swoop_shared::rules::Rules;
use swoop_shared::step;
use swoop_shared::tuning::Tuning;

static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::built_in("islands").expect("a built-in arena"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((parser, bytes)) = input.split_first() else { return };
    let source = Source::new("fuzz", String::from_utf8_lossy(bytes));
    match parser {
        b't' => drop(Tuning::default().overlaid(&source)),
        b'a' => drop(Arena::read(&source)),
        // A folder that cannot exist, so that no arena's path leads to a real file.
        b's' if !source.text().contains('/') => drop(Scenario::parse(&source, Path::new("/dev/null"), &RULES.tuning)),
        b'm' => drop(swoop_levels::read_level(Path::new("/dev/null/fuzz.map"), bytes)),
        b'g' => drop(swoop_levels::read_level(Path::new("/dev/null/fuzz.glb"), bytes)),
        b'r' => replay(bytes),
        b'p' => stretch(bytes),
        b'w' => wire(bytes),
        b'f' => drop((
            LinkSpec::of_keys(source.text()),
            PingLog::parse(String::new(), source.text()),
            source.text().parse::<Address>(),
        )),
        _ => {}
    }
});

fn replay(bytes: &[u8]) {
    let Ok(replay) = Replay::read(String::new(), bytes) else { return };
    for stretch in &replay.stretches {
        drop((replay.frames(stretch), replay.applied(stretch)));
    }
    drop(Rerun::new(&replay, Arc::clone(&replay.rules)).and_then(|rerun| rerun.verify(drop)));
}

/// Compresses the bytes into a stretch's tracks, which few changes to a whole file would reach.
fn stretch(bytes: &[u8]) {
    const SAMPLE: &[u8] = include_bytes!("../stored/0.1.0/match.swoop");
    const STRETCH: u8 = 2;
    let packed = zstd::bulk::compress(bytes, 1).expect("any bytes compress");
    let part = (STRETCH, 2_u16, &packed, Some([&packed, &packed]));
    let unfinished = SAMPLE[..SAMPLE.len() - 1].to_vec();
    let file = postcard::to_extend(&part, unfinished).expect("a part is plain data");
    let replay = Replay::read(String::new(), &file[..]).expect("the sample opens");
    let last = replay.stretches.last().expect("one was added");
    drop((replay.frames(last), replay.applied(last)));
}

fn wire(bytes: &[u8]) {
    let rules = [false, true]
        .map(|reliable| MessageRule { channel: reliable.into(), message: 1, reliable, max_bytes: 100 })
        .into();
    let _ = PacketFilter { rules, max_messages: 10 }.check(bytes);
    drop((postcard::from_bytes::<InputPacket>(bytes), postcard::from_bytes::<ServerMessage>(bytes)));
    if let Ok(AuthoritativeState { mut hunter, .. }) = postcard::from_bytes(bytes)
        && hunter.is_sound(&RULES.tuning)
    {
        hunter.adapt(&RULES);
        (0..8).for_each(|_| step(&mut hunter, Input::default(), &RULES.arena, &RULES.tuning, &mut Events::new()));
    }
    if let Ok(snapshot) = postcard::from_bytes::<Snapshot>(bytes) {
        let baseline = unpack_poses(&snapshot.poses, &[]).unwrap_or_default();
        drop(unpack_poses(bytes, &baseline).into_iter().flatten().map(Pose::from).collect::<Vec<Pose>>());
    }
}
