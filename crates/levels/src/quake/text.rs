//! Readies a map's text for `quake_map`, which knows no byte-order mark, escaped quote, patch or brush primitive.
//! Every token stays on its line, so errors point at the file as it was written.

use std::iter::Peekable;

use bevy::math::DVec3;

use super::Trouble;

const MAX_ENTITIES: usize = 50_000;
/// The most control points along a side of a patch.
const MAX_SIDE: usize = 99;

/// A grid of quadratic Bézier pieces.
pub struct Patch {
    /// The entity that it belongs to, counted from 0.
    pub entity: usize,
    pub texture: String,
    /// An odd number of rows, each of the same odd length.
    pub points: Vec<Vec<DVec3>>,
}

/// Each with its line.
type Token<'a> = (u64, &'a str);

struct Rewriter<'a, I: Iterator<Item = Token<'a>>> {
    tokens: Peekable<I>,
    /// Of the last token taken, and of the end of `text`.
    line: u64,
    written: u64,
    text: String,
}

/// The text without its patches, and the patches.
pub fn prepare(text: &str) -> Result<(String, Vec<Patch>), Trouble> {
    let mut out =
        Rewriter { tokens: tokens(text).peekable(), line: 1, written: 1, text: String::with_capacity(text.len()) };
    let (mut patches, mut depth, mut entities) = (Vec::new(), 0_usize, 0);
    while out.tokens.peek().is_some() {
        match (out.take()?, depth, out.tokens.peek().map(|(_, next)| *next)) {
            ("{", 1, Some("patchDef2" | "patchDef3")) => patches.push(out.patch(entities - 1)?),
            ("{", 1, Some("brushDef")) => out.brush_primitive()?,
            ("{", 1, Some("brushDef3")) => {
                return Err((Some(out.line), "Doom 3's maps are not read; save it as Quake III".to_owned()));
            }
            (token, ..) => {
                entities += usize::from(token == "{" && depth == 0);
                if entities > MAX_ENTITIES {
                    return Err((Some(out.line), format!("has more than the limit of {MAX_ENTITIES} entities")));
                }
                depth = (depth + usize::from(token == "{")).saturating_sub(usize::from(token == "}"));
                out.put(token);
            }
        }
    }
    Ok((out.text, patches))
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).flat_map(|(number, mut rest)| {
        std::iter::from_fn(move || {
            rest = rest.trim_start();
            let length = match rest.strip_prefix('"') {
                // A quote after a backslash is part of the text, unless the line has no other to end it.
                Some(inner) => {
                    let mut ends = inner.match_indices('"').map(|(at, _)| at);
                    ends.clone()
                        .find(|at| !inner[..*at].ends_with('\\'))
                        .or(ends.next_back())
                        .map_or(rest.len(), |at| at + 2)
                }
                None if rest.is_empty() || rest.starts_with("//") => return None,
                None => rest.find(char::is_whitespace).unwrap_or(rest.len()),
            };
            let token;
            (token, rest) = rest.split_at(length);
            Some((number, token))
        })
    })
}

impl<'a, I: Iterator<Item = Token<'a>>> Rewriter<'a, I> {
    fn take(&mut self) -> Result<&'a str, Trouble> {
        let (line, token) = self.tokens.next().ok_or((Some(self.line), "the file ends too soon".to_owned()))?;
        self.line = line;
        if token.starts_with('"') && (token.len() == 1 || !token.ends_with('"')) {
            return Err((Some(line), "a closing quote is missing".to_owned()));
        }
        Ok(token)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Trouble> {
        let found = self.take()?;
        (found == wanted).then_some(()).ok_or_else(|| {
            (Some(self.line), format!("expected `{wanted}`, got `{:.40}`", found.escape_debug().to_string()))
        })
    }

    fn put(&mut self, token: &str) {
        self.text.extend((self.written..self.line).map(|_| '\n'));
        self.written = self.line;
        match token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) => self.text.extend(["\"", &inner.replace("\\\"", "'"), "\" "]),
            None => self.text.extend([token, " "]),
        }
    }

    /// A list in parentheses.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Trouble>) -> Result<Vec<T>, Trouble> {
        self.expect("(")?;
        let mut items = Vec::new();
        while self.tokens.next_if(|(_, token)| *token == ")").is_none() {
            items.push(item(self)?);
            if items.len() > MAX_SIDE {
                return Err((Some(self.line), format!("a list is longer than the limit of {MAX_SIDE}")));
            }
        }
        Ok(items)
    }

    fn numbers(&mut self) -> Result<Vec<f64>, Trouble> {
        self.list(|own| own.take()?.parse().map_err(|_| (Some(own.line), "expected a number".to_owned())))
    }

    fn point(&mut self) -> Result<DVec3, Trouble> {
        let numbers = self.numbers()?;
        numbers
            .first_chunk()
            .map(|xyz| DVec3::from_array(*xyz))
            .ok_or((Some(self.line), "expected three numbers".to_owned()))
    }

    fn patch(&mut self, entity: usize) -> Result<Patch, Trouble> {
        self.take()?;
        self.expect("{")?;
        let texture = self.take()?.trim_matches('"').to_owned();
        self.numbers()?;
        let points = self.list(|own| own.list(Self::point))?;
        let is_side = |count: usize| count >= 3 && count % 2 == 1;
        if !is_side(points.len()) || points.iter().any(|row| !is_side(row.len()) || row.len() != points[0].len()) {
            return Err((
                Some(self.line),
                "a patch must have an odd number of rows and columns, and at least 3".to_owned(),
            ));
        }
        self.expect("}")?;
        self.expect("}")?;
        Ok(Patch { entity, texture, points })
    }

    /// It differs from a plain brush only in how textures lie.
    fn brush_primitive(&mut self) -> Result<(), Trouble> {
        self.put("{");
        self.take()?;
        self.expect("{")?;
        while self.tokens.next_if(|(_, token)| *token == "}").is_none() {
            for _ in 0..3 {
                let DVec3 { x, y, z } = self.point()?;
                self.put(&format!("( {x} {y} {z} )"));
            }
            self.list(Self::numbers)?;
            let texture = self.take()?;
            self.put(texture);
            self.put("0 0 0 1 1");
            while let Some((_, flag)) = self.tokens.next_if(|(_, token)| !["(", "}"].contains(token)) {
                self.put(flag);
            }
        }
        self.expect("}")?;
        self.put("}");
        Ok(())
    }
}
