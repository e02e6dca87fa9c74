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
        ("islands", Brawl, 8, None, "19835a356aa646d4"),
        ("islands", Rounds, 8, None, "01dd658e6d55a59a"),
        ("playground", Practice, 4, None, "097e848df522332e"),
        ("expanse", Brawl, 24, None, "b6e2bfce8cae20d0"),
        ("bastion", Brawl, 8, None, "ac9652d7a10d415b"),
        ("islands", Brawl, 6, Some("cable"), "99eaf95ee980b24c"),
        ("islands", Rounds, 6, Some("mobile"), "53ef9e6876213f01"),
    ];
    let played = pinned.map(|(arena, mode, players, network, _)| {
        let bot_match = BotMatch::new(Config { seed: 7, ..config(arena, mode) }, players, network.map(link), 90 * 60);
        bot_match.run(&ProgressBar::hidden()).unwrap().server.unwrap().state_hash
    });
    assert_eq!(played, pinned.map(|(.., hash)| hash));
}
