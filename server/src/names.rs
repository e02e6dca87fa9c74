//! Names that people can tell apart, on the scoreboard and in an admin's list.

use swoop_net::join::MAX_NAME_CHARS;
use unicode_width::UnicodeWidthChar;

/// `wanted` without padding, and numbered if it reads like one of `taken`.
pub fn distinct<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(likeness).collect();
    let plain = wanted.replace(reorders_text, "");
    let words: Vec<&str> = plain.split(is_space).filter(|word| word.chars().any(is_visible)).collect();
    let name = if words.is_empty() { "Player".to_owned() } else { words.join(" ") };
    let numbered = (2_u32..).map(|number| {
        let suffix = format!(" {number}");
        name.chars().take(MAX_NAME_CHARS - suffix.len()).collect::<String>().trim_end().to_owned() + &suffix
    });
    let mut candidates = [name.clone()].into_iter().chain(numbered);
    candidates.find(|candidate| !taken.contains(&likeness(candidate))).expect("there are more numbers than players")
}

/// The same for names that differ only in spacing, letter case, invisible characters or letters that look alike.
pub fn likeness(name: &str) -> String {
    let visible: String = name.to_lowercase().chars().filter(|letter| is_visible(*letter)).collect();
    let skeleton: String = unicode_security::skeleton(&visible).filter(|letter| is_visible(*letter)).collect();
    skeleton.to_lowercase().split(is_space).filter(|word| !word.is_empty()).collect::<Vec<&str>>().join(" ")
}

fn is_visible(letter: char) -> bool {
    letter.width() != Some(0)
}

/// The blank Braille cell looks like a space, but Unicode does not count it as one.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{2800}'
}

/// Unicode's overrides, embeddings and isolates of direction.
fn reorders_text(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
