//! The frame of a self-contained page. All text goes through maud, which escapes it.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use swoop_output::Output;
use swoop_shared::file::FileError;

/// A file for a page, which may replace another of Swoop's pages.
pub fn create(path: &Path) -> Result<Output, FileError> {
    let blank = page("", &html! {});
    let head = blank.split_once("</title>").map_or(&blank[..], |(head, _)| head);
    Output::create(path, "a page that Swoop wrote", |start| start.starts_with(head.as_bytes()))
}

pub fn page(title: &str, body: &Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Swoop: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    }
    .into_string()
}
