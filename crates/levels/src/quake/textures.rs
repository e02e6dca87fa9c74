//! What a texture's name, and Quake 2's flags, say of a brush.

use quake_map::Surface;

/// Quake 2's contents.
const LAVA: i32 = 8;
const SLIME: i32 = 16;
const WATER: i32 = 32;
const PLAYER_CLIP: i32 = 0x1_0000;
const ORIGIN: i32 = 0x100_0000;
/// Mist, area portals and monster clips.
const NO_BODY: i32 = 64 | 0x8000 | 0x2_0000;
/// Its surface flags.
const SKY_OR_NO_DRAW: i32 = 4 | 0x80;
const HINT_OR_SKIP: i32 = 0x100 | 0x200;

/// For the compiler, the bots or the weapons of another game.
const TOOLS: [&str; 13] = [
    "trigger",
    "hint",
    "hintskip",
    "botclip",
    "monsterclip",
    "weapclip",
    "clusterportal",
    "areaportal",
    "antiportal",
    "donotenter",
    "nodrop",
    "lightgrid",
    "fog",
];

/// From the one that says least of its brush to the one that says most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stuff {
    /// A face that is not drawn. A brush of nothing else is not there.
    Skip,
    Unseen,
    Seen,
    Tool,
    Origin,
    Water,
    Slime,
    Lava,
}

impl Stuff {
    pub fn of(surface: &Surface) -> Self {
        let (contents, flags) = (surface.q2ext.content_flags, surface.q2ext.surface_flags);
        let by_flag = [
            (contents & LAVA, Stuff::Lava),
            (contents & SLIME, Stuff::Slime),
            (contents & WATER, Stuff::Water),
            (contents & ORIGIN, Stuff::Origin),
            (contents & PLAYER_CLIP, Stuff::Unseen),
            (contents & NO_BODY, Stuff::Tool),
            (flags & HINT_OR_SKIP, Stuff::Skip),
        ];
        match (by_flag.into_iter().find(|(set, _)| *set != 0), Self::named(&surface.texture.to_string_lossy())) {
            (Some((_, stuff)), _) => stuff,
            (None, Stuff::Seen) if flags & SKY_OR_NO_DRAW != 0 => Stuff::Unseen,
            (None, stuff) => stuff,
        }
    }

    pub fn named(texture: &str) -> Self {
        let texture = texture.to_ascii_lowercase();
        let (folder, name) = texture.rsplit_once('/').unwrap_or(("", &texture));
        let is_liquid = name.starts_with(['*', '!'])
            || folder.ends_with("liquids")
            || ["watercaulk", "lavacaulk", "slimecaulk"].contains(&name);
        match name {
            "lava" => Stuff::Lava,
            _ if is_liquid && name.contains("lava") => Stuff::Lava,
            _ if is_liquid && name.contains("slime") => Stuff::Slime,
            _ if is_liquid => Stuff::Water,
            "origin" => Stuff::Origin,
            _ if TOOLS.contains(&name) => Stuff::Tool,
            "skip" | "nodraw" | "nodrawnonsolid" => Stuff::Skip,
            _ if name.ends_with("clip")
                || name.contains("caulk")
                || ["null", "invisible", "cushion", "slick"].contains(&name) =>
            {
                Stuff::Unseen
            }
            _ if name.starts_with("sky") || folder.ends_with("sky") || folder.ends_with("skies") => Stuff::Unseen,
            _ => Stuff::Seen,
        }
    }
}

/// Textures are not read. Each gets a pale colour by its name, so that the level's materials can still be told apart.
pub fn tint(texture: &[u8]) -> [u8; 3] {
    const TINTS: [[u8; 3]; 8] = [
        [168, 172, 178],
        [186, 170, 146],
        [140, 168, 150],
        [146, 160, 186],
        [186, 150, 140],
        [160, 148, 180],
        [176, 178, 138],
        [132, 166, 172],
    ];
    const WORDS: [(&str, [u8; 3]); 4] =
        [("grass", [104, 156, 110]), ("wood", [168, 132, 96]), ("red", [190, 116, 108]), ("blue", [116, 140, 196])];
    let name = String::from_utf8_lossy(texture).to_ascii_lowercase();
    let by_word = WORDS.into_iter().find(|(word, _)| name.contains(word)).map(|(_, colour)| colour);
    by_word.unwrap_or(TINTS[name.bytes().map(usize::from).sum::<usize>() % TINTS.len()])
}
