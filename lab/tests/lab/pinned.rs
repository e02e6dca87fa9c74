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
        ("islands", Brawl, 8, None, "199086cb1cce4167"),
        ("islands", Rounds, 8, None, "1e518cf6f99a7e63"),
        ("playground", Practice, 4, None, "6bb8d324a390b7a2"),
        ("expanse", Brawl, 24, None, "b47dc29908dbfe5b"),
        ("islands", Brawl, 6, Some("cable"), "0f82fe6e17ee288f"),
        ("islands", Rounds, 6, Some("mobile"), "10a15c352d942637"),
    ];
    let played = pinned.map(|(arena, mode, players, network, _)| {
        let bot_match = BotMatch::new(Config { seed: 7, ..config(arena, mode) }, players, network.map(link), 90 * 60);
        bot_match.run(&ProgressBar::hidden()).unwrap().server.unwrap().state_hash
    });
    assert_eq!(played, pinned.map(|(.., hash)| hash));
}
