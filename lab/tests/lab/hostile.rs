//! Damaged packets, and clients that cheat.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use lightyear::prelude::{ConnectionSystems, Link};
use lightyear::transport::plugin::TransportSystems;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::Bytes;
use swoop_net::client::{PacketQueue, Session, Status, Ticket, View};
use swoop_net::headless::Headless;
use swoop_net::join::Hello;
use swoop_net::link::LinkSpec;
use swoop_net::protocol::ClientMessage;
use swoop_net::snapshot::MAX_POSES;
use swoop_net::workarounds::filter::FilterSystems;
use swoop_server::{Authority, Config};
use swoop_shared::event::Events;
use swoop_shared::game::MatchMode;
use swoop_shared::hunter::Hunter;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::step;
use swoop_shared::time::{DT, TICK_HZ};
use swoop_shared::tuning::Tuning;
use swoop_tests::damage::{CASES, mangle};

use crate::{config, hello, level};

/// How many damaged copies go with each packet. With more, two packets in a frame would have the oldest dropped unread.
const COPIES: u64 = 15;

/// How many damaged packets a client has made.
#[derive(Resource, Default)]
struct Damaged(u64);

fn with_an_honest_runner() -> Rig {
    let mut rig = Rig::new(level(&Tuning::default()));
    rig.join(hello("Honest"), Reflex::runner(), LinkSpec::PERFECT).unwrap();
    rig.sync().unwrap();
    rig.run(5 * TICK_HZ);
    rig.peers[0].meter = default();
    rig
}

#[track_caller]
fn assert_undisturbed(rig: &Rig) {
    let honest = &rig.peers[0];
    assert_eq!((honest.session().status, honest.drift.wrong_ticks), (Status::Playing, 0));
    assert_eq!((honest.meter.corrections.len(), honest.meter.starved_frames), (0, 0));
}

#[test]
fn forged_packets_before_and_after_joining_disturb_neither_end() {
    let (mut rig, mut rng) = (with_an_honest_runner(), Pcg32::seed_from_u64(1));
    let (mut up, mut down) = (vec![Bytes::new()], vec![Bytes::new()]);
    // A token that nobody uses keeps the server open to strangers' requests.
    rig.server.admit(hello("Absent")).unwrap();
    rig.join(hello("Joining"), Reflex::default(), "regional".parse().unwrap()).unwrap();
    for _ in 0..2000 {
        for peer in &rig.peers {
            up.extend(peer.up.in_flight().cloned());
            down.extend(peer.down.in_flight().cloned());
        }
        for _ in 0..50 {
            // Half of the strangers forge a player's address.
            let stranger = SocketAddr::from((Ipv4Addr::new(127, 0, 0, 2), rng.random()));
            let from = if rng.random() { stranger } else { rig.peers.choose(&mut rng).unwrap().address };
            let [to_server, to_client] = [&up, &down].map(|seen| {
                let packet = seen.choose(&mut rng).unwrap();
                Bytes::from(mangle(&mut rng, packet))
            });
            rig.server.receive(from.into(), to_server);
            rig.peers[rng.random_range(0..2)].client.get_mut::<PacketQueue>().deliver(to_client);
        }
        rig.tick();
    }
    assert_undisturbed(&rig);
    assert_eq!((rig.peers[1].session().status, rig.server.game().players().count()), (Status::Playing, 2));

    let entities = rig.server.entity_count();
    rig.run(15 * TICK_HZ);
    assert!(entities <= rig.server.entity_count() + 8, "strangers held {entities} entities");
}

/// Adds damaged copies of each packet inside the encryption, as only the other end of the session could.
fn corrupt(client: &mut Headless, seed: u64, outgoing: bool) {
    let mut rng = Pcg32::seed_from_u64(seed);
    let system = move |mut link: Single<&mut Link>, mut damaged: ResMut<Damaged>| {
        let packets: Vec<Vec<u8>> = match outgoing {
            true => link.send.drain().map(|packet| packet.to_vec()).collect(),
            false => link.recv.drain().map(|packet| packet.to_vec()).collect(),
        };
        for packet in packets {
            damaged.0 += COPIES;
            for bytes in (0..COPIES).map(|_| mangle(&mut rng, &packet)).chain([packet.clone()]) {
                let bytes = Bytes::from(bytes);
                match outgoing {
                    true => link.send.push(bytes),
                    false => link.recv.push_raw(lightyear::link::recv_payload_from_bytes(bytes)),
                }
            }
        }
    };
    client.app_mut().init_resource::<Damaged>();
    match outgoing {
        true => client
            .app_mut()
            .add_systems(PostUpdate, system.after(TransportSystems::Send).before(ConnectionSystems::Send)),
        false => {
            client.app_mut().add_systems(PreUpdate, system.after(ConnectionSystems::Receive).before(FilterSystems))
        }
    };
}

#[test]
fn a_joined_client_that_sends_rubbish_disturbs_nobody_else() {
    let mut rig = with_an_honest_runner();
    let (mut seeds, mut packets) = (0.., 0);
    while packets < CASES {
        rig.join(hello("Rogue"), Reflex::runner(), LinkSpec::PERFECT).unwrap();
        rig.sync().unwrap();
        corrupt(&mut rig.peers[1].client, seeds.next().unwrap(), true);
        for _ in 0..200 {
            // So that the reliable channel has packets to damage too.
            rig.peers[1].client.get_mut::<Session>().request(ClientMessage::Hunter(0));
            rig.tick();
        }
        packets += rig.peers[1].client.get::<Damaged>().0;
        rig.leave(1);
    }
    assert_undisturbed(&rig);
}

#[test]
fn a_server_that_sends_rubbish_ends_at_most_the_session() {
    let mut rig = Rig::new(Config { bots: Some(4), ..config("islands", MatchMode::Brawl) });
    let (mut seeds, mut packets) = (0.., 0);
    while packets < CASES {
        rig.join(hello("Victim"), Reflex::runner(), LinkSpec::PERFECT).unwrap();
        rig.sync().unwrap();
        corrupt(&mut rig.peers[0].client, seeds.next().unwrap(), false);
        for _ in 0..200 {
            // So that there are messages to damage too.
            rig.server.authority_mut().game.restart(MatchMode::Brawl);
            rig.tick();
        }
        packets += rig.peers[0].client.get::<Damaged>().0;
        let seen = rig.peers[0].client.get::<View>().poses();
        assert!(seen.len() <= MAX_POSES && seen.is_sorted_by(|one, next| one.id < next.id), "{seen:?}");
        rig.leave(0);
    }
    rig.join(hello("Next"), Reflex::runner(), LinkSpec::PERFECT).unwrap();
    rig.sync().unwrap();
    rig.run(TICK_HZ);
    assert_eq!((rig.peers[0].client.get::<View>().poses().len(), rig.peers[0].drift.wrong_ticks), (4, 0));
}

#[test]
fn a_token_admits_once() {
    let mut rig = Rig::new(level(&Tuning::default()));
    let welcome = rig.server.admit(hello("Twice")).unwrap();
    let enter = |rig: &mut Rig| {
        rig.connect(Ticket::try_from(welcome.clone()).unwrap(), Reflex::default(), LinkSpec::PERFECT);
        rig.run(3 * TICK_HZ);
        (rig.peers.last().unwrap().id().is_some(), rig.server.game().players().count())
    };
    assert_eq!(enter(&mut rig), (true, 1));
    rig.server.admit(hello("Absent")).unwrap();
    assert_eq!(enter(&mut rig), (false, 1));
    rig.leave(0);
    assert_eq!(enter(&mut rig), (false, 0));
}

#[test]
fn a_fast_clock_and_a_mashed_button_gain_neither_ground_nor_dashes() {
    let tuning = Tuning::default();
    let play = |clock_rate: f64, buttons: Buttons| {
        let mut rig = Rig::new(level(&tuning));
        let masher = Reflex::new(move |senses| {
            Input::new(if senses.now % 2 == 0 { buttons } else { Buttons::empty() }, Vec2::X, Vec2::X)
        });
        rig.join(Hello { hunter: Some("kai".to_owned()), ..hello("Cheat") }, masher, LinkSpec::PERFECT).unwrap();
        rig.sync().unwrap();
        rig.run(TICK_HZ);
        rig.peers[0].clock_rate = clock_rate;
        let place = |rig: &Rig| rig.server.game().players().next().unwrap().hunter.pos.x;
        let (start, mut dashes) = (place(&rig), 0);
        for _ in 0..10 * TICK_HZ {
            rig.tick();
            dashes += rig.server.game().events().iter().filter(|(_, event)| event.name() == "teledash").count();
        }
        (place(&rig) - start, dashes)
    };
    assert!(
        play(3.0, Buttons::empty()).0 <= play(1.0, Buttons::empty()).0 + tuning.hunter[0].moves.motor.run_speed * DT
    );
    // Its cooldown is four seconds.
    assert!((1..=3).contains(&play(3.0, Buttons::DASH).1));
}

/// Few frames carry a state, so damaged packets seldom reach this.
#[test]
fn a_damaged_state_that_a_client_accepts_can_be_stepped() {
    let mut authority = Authority::new(Config { bots: Some(8), ..config("islands", MatchMode::Rounds) });
    let (rules, mut rng, mut accepted) = (authority.config.rules.clone(), Pcg32::seed_from_u64(4), 0);
    for _ in 0..CASES / 8 {
        authority.tick();
        for player in authority.game.players() {
            assert!(player.hunter.is_sound(&rules.tuning));
            let sound = postcard::to_stdvec(&player.hunter).unwrap();
            let damaged = postcard::from_bytes::<Hunter>(&mangle(&mut rng, &sound));
            let Some(mut hunter) = damaged.ok().filter(|hunter| hunter.is_sound(&rules.tuning)) else { continue };
            accepted += 1;
            hunter.adapt(&rules);
            for _ in 0..20 {
                let input = Input::from_columns([(); 8].map(|()| rng.random()));
                step(&mut hunter, input, &rules.arena, &rules.tuning, &mut Events::new());
            }
        }
    }
    assert!(accepted > CASES / 5, "{accepted}");
}
