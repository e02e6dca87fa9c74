//! How a hunter is drawn. Nothing in the simulation reads it.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::declare::{Tunable, choices, tunables};

tunables! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Look {
        /// `plain`, `shiv`, `elluna`, `kai`, `rudra`, `grunt` or `bramble`. `auto` is that of the hunter's name, or else `plain`.
        figure: Figure,
        /// Such as `#8a5a2b`. Without one, the hunter's name picks it.
        colour: Colour,
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Figure {
    #[default]
    Auto,
    Plain,
    Shiv,
    Elluna,
    Kai,
    Rudra,
    Grunt,
    Bramble,
}

choices!(Figure);

/// Red, green and blue in sRGB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub Option<[u8; 3]>);

impl Tunable for Colour {}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digit = |letter: char| letter.to_digit(16).map(|digit| digit as u8);
        let digits: Option<Vec<u8>> = text.strip_prefix('#').and_then(|hex| hex.chars().map(digit).collect());
        match digits.as_deref() {
            _ if text.is_empty() => Ok(Self(None)),
            Some(&[red, green, blue]) => Ok(Self(Some([red, green, blue].map(|digit| digit * 17)))),
            Some(six) if six.len() == 6 => Ok(Self(Some([0, 2, 4].map(|at| six[at] * 16 + six[at + 1])))),
            _ => Err(format!("`colour` is {text:?}; it must be like \"#8a5a2b\" or \"#c63\"")),
        }
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.0.map_or(String::new(), |[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"))
    }
}

impl Look {
    /// The figure of the hunter who has this look and this name.
    pub fn figure_of(&self, hunter: &str) -> Figure {
        if self.figure == Figure::Auto { hunter.parse().unwrap_or(Figure::Plain) } else { self.figure }
    }
}
