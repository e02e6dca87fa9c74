//! Clients that hold back their inputs or their acknowledgements gain nothing by being waited for.

use bevy::prelude::*;
use lightyear::prelude::{LocalTimeline, MessageSender, MessageSystems};
use lightyear_sync::ping::plugin::PingSystems;
use swoop_lab::driver::Reflex;
use swoop_lab::probe::level_stage;
use swoop_lab::stage::Stage;
use swoop_net::authoritative::Checksum;
use swoop_net::inputs::InputRun;
use swoop_net::protocol::{InputPacket, SnapshotAck, Unreliable};
use swoop_shared::event::Event;
use swoop_shared::game::{Hit, Player};
use swoop_shared::hunter::Hunter;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::pose::Marks;
use swoop_shared::time::Tick;
use swoop_shared::tuning::Tuning;

use crate::{kit, link};

/// Of each period of so many ticks, the first so many send nothing, and then all comes in a burst.
const HOLDS: [(Tick, Tick); 5] = [(2, 1), (10, 5), (30, 29), (600, 44), (200, 120)];

/// The first player sends what `forge` makes of each tick, and acknowledges no snapshot with any of it.
fn stage(hunters: &[&str], forge: fn(Tick) -> Input) -> Stage<Reflex> {
    let cast: Vec<_> = hunters.iter().zip([Vec3::ZERO, Vec3::X * 5.0]).map(|(name, at)| (kit(name), at)).collect();
    let mut stage = level_stage(&Tuning::default(), &cast, link("cable"), 1).unwrap();
    let send = move |timeline: Res<LocalTimeline>, mut sender: Single<&mut MessageSender<InputPacket>>| {
        let deaf = |tick: Tick| {
            let mut input = forge(tick);
            input.confirmed_age = u8::MAX;
            input
        };
        let run = InputRun((timeline.tick().0 - 60..=timeline.tick().0).map(deaf).collect());
        let inputs = Some((run, Checksum::of(0, &Hunter::default())));
        // In place of the honest packet.
        **sender = MessageSender::default();
        sender.send::<Unreliable>(InputPacket { ping: None, ack: SnapshotAck { tick: 0, next_event: 0 }, inputs });
    };
    stage.rig_mut().unwrap().peers[0]
        .client
        .app_mut()
        .add_systems(PostUpdate, send.after(PingSystems::Send).before(MessageSystems::Send));
    stage.run(30);
    stage
}

fn tick(stage: &mut Stage<Reflex>, (period, held): (Tick, Tick)) {
    let now = stage.game().now();
    stage.rig_mut().unwrap().peers[0].up.cut = now % period < held;
    stage.tick();
}

fn cheat(stage: &Stage<Reflex>) -> &Player {
    stage.game().player(stage.ids[0]).unwrap()
}

fn count(stage: &Stage<Reflex>, name: &str) -> usize {
    stage.game().events().iter().filter(|(id, event)| *id == stage.ids[0] && event.name() == name).count()
}

fn mashed(button: Buttons, tick: Tick) -> Input {
    Input::new(if tick.is_multiple_of(2) { button } else { Buttons::empty() }, Vec2::X, Vec2::X)
}

#[test]
fn holding_inputs_back_gains_no_ground_no_shot_and_no_dodge() {
    const TICKS: usize = 1800;
    let tuning = Tuning::default();
    let rolls =
        |id: &u8| tuning.hunter[*id].dash.id().is_some_and(|dash| tuning.dash[dash].invulnerable_ticks.get() > 0);
    let roller = tuning.hunter.name(tuning.playable().find(rolls).unwrap());
    let play = |forge: fn(Tick) -> Input, hold: (Tick, Tick)| {
        let (mut stage, [mut strikes, mut dodging, mut waiting]) = (stage(&[roller], forge), [0; 3]);
        for _ in 0..TICKS {
            tick(&mut stage, hold);
            strikes += count(&stage, "strike");
            dodging += usize::from(cheat(&stage).pose(&tuning).marks.contains(Marks::INVULNERABLE));
            waiting += usize::from(cheat(&stage).behind() > 0);
            assert!(cheat(&stage).behind() <= 45);
        }
        assert!(
            waiting <= 60 + TICKS / 10 && (waiting > 0 || hold.1 < 5),
            "{hold:?} was waited for on {waiting} ticks"
        );
        (cheat(&stage).hunter.pos.x, strikes, dodging)
    };
    let (dash, fire): (fn(Tick) -> Input, fn(Tick) -> Input) =
        (|tick| mashed(Buttons::DASH, tick), |tick| mashed(Buttons::PRIMARY, tick));
    let ((ground, _, dodging), (_, strikes, _)) = (play(dash, (1, 0)), play(fire, (1, 0)));
    assert!(ground > 150.0 && dodging > 20 && strikes > 20, "{ground} {dodging} {strikes}");
    for hold in HOLDS {
        let (dashed, fired) = (play(dash, hold), play(fire, hold));
        assert!(dashed.0 <= ground + 0.01 && dashed.2 <= dodging, "{hold:?}: {dashed:?} against {ground}, {dodging}");
        assert!(fired.1 <= strikes, "{hold:?}: {fired:?} against {strikes}");
    }
}

#[test]
fn one_who_is_waited_for_is_hit_where_it_is_shown_and_dies_on_the_server_s_tick() {
    let mut stage = stage(&["shiv", "kai"], |_| Input::new(Buttons::empty(), Vec2::Y * 0.3, Vec2::X));
    *stage.driver(1) = Reflex::new(|senses| {
        let aim = senses.enemies().next().map_or(Vec2::X, |enemy| (enemy.pos - senses.hunter.pos).xz());
        Input::new(Buttons::PRIMARY, Vec2::ZERO, aim)
    });
    let mut hits_in_a_wait = 0;
    for _ in 0..120 {
        tick(&mut stage, (30, 29));
        hits_in_a_wait += if cheat(&stage).behind() > 0 { count(&stage, "hit") } else { 0 };
    }
    assert!(hits_in_a_wait > 0);

    stage.rig_mut().unwrap().peers[0].up.cut = false;
    stage.run(600);
    while cheat(&stage).behind() < 10 {
        tick(&mut stage, (1, 1));
    }
    let victim = stage.ids[0];
    stage.authority_mut().game.deal(Hit::plain(victim, 1e6));
    tick(&mut stage, (1, 1));
    assert_eq!(count(&stage, "death"), 1);
    for left in (0..Tuning::default().matches.respawn.ticks()).rev() {
        tick(&mut stage, (1, 1));
        assert_eq!((cheat(&stage).behind(), count(&stage, "respawn")), (0, usize::from(left == 0)));
    }
}

#[test]
fn an_effect_that_is_never_acknowledged_begins_at_the_cap() {
    let tuning = Tuning::default();
    for hold in HOLDS.into_iter().chain([(1, 0)]) {
        let mut stage = stage(&["shiv"], |tick| mashed(Buttons::empty(), tick));
        let victim = stage.ids[0];
        stage.authority_mut().game.deal(Hit::plain(victim, tuning.hit_slow.major_hit));
        let onset = (0..200).find(|_| {
            tick(&mut stage, hold);
            count(&stage, Event::MajorSlow.name()) > 0
        });
        let cap = tuning.onset.cap.ticks();
        assert!(onset.is_some_and(|onset| onset == cap || (hold.1 > 28 && onset < cap)), "{hold:?}: {onset:?}");
    }
}

#[test]
fn a_shield_that_has_blocked_in_a_wait_cannot_be_swapped_for_an_attack() {
    let mut stage = level_stage(&Tuning::default(), &[(kit("rudra"), Vec3::ZERO)], link("cable"), 1).unwrap();
    let swap = stage.game().now() + 60;
    *stage.driver(0) = Reflex::new(move |senses| {
        let attacks = (swap + 6..swap + 9).contains(&senses.now);
        Input::new(if attacks { Buttons::PRIMARY } else { Buttons::GUARD }, Vec2::ZERO, Vec2::X)
    });
    let (victim, mut seen) = (stage.ids[0], [0; 2]);
    for _ in 0..150 {
        let now = stage.game().now();
        if now == swap + 20 {
            stage.authority_mut().game.deal(Hit { way: -Vec2::X, ..Hit::plain(victim, 10.0) });
        }
        tick(&mut stage, (1, (swap - 3..swap + 22).contains(&now).into()));
        seen = [seen[0] + count(&stage, "block"), seen[1] + count(&stage, "attack")];
    }
    assert_eq!(seen, [1, 0]);
}
