//! Which panels are open, and what the player is being told.

use bevy::prelude::*;

use crate::plan::Plan;

const TOAST_SECONDS: f32 = 8.0;

#[derive(Resource, Default)]
pub struct Panels {
    pub menu: bool,
    pub tuning: bool,
    pub network: bool,
    /// A line of news, and the seconds for which it still shows.
    pub toast: (String, f32),
    pub trouble: Option<Trouble>,
}

/// Why a match could not be joined or was lost. The menu shows it.
#[derive(Clone)]
pub struct Trouble {
    pub why: String,
    /// What to try again.
    pub again: Option<Plan>,
}

impl Panels {
    pub fn tell(&mut self, news: impl Into<String>) {
        self.toast = (news.into(), TOAST_SECONDS);
    }
}

/// `moon_shot` as `Moon shot`.
pub fn title(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
