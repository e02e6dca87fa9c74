//! The state hashes of a few seeded matches. They are the same on every platform, and change only with the simulation,
//! the bots or the netcode's timing. For a change that is meant, put the new ones here and raise the protocol's version.

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_server::Config;
use swoop_shared::game::MatchMode::{Brawl, Practice, Rounds};

use crate::{config, link};

#[test]
fn seeded_matches_end_in_the_same_bits() {
    let pinned = [
        ("islands", Brawl, 8, None, "7a8021cec67f73f5"),
        ("islands", Rounds, 8, None, "95318f8d60f776df"),
        ("playground", Practice, 4, None, "e7360c82fffc61ed"),
        ("expanse", Brawl, 24, None, "0a4937f9895ce37a"),
        ("islands", Brawl, 6, Some("cable"), "4c1aca7af1eecfd2"),
        ("islands", Rounds, 6, Some("mobile"), "54e61ab66504cfe0"),
    ];
    let played = pinned.map(|(arena, mode, players, network, _)| {
        let bot_match = BotMatch::new(Config { seed: 7, ..config(arena, mode) }, players, network.map(link), 90 * 60);
        bot_match.run(&ProgressBar::hidden()).unwrap().server.unwrap().state_hash
    });
    assert_eq!(played, pinned.map(|(.., hash)| hash));
}
