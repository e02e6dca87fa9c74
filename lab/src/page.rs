//! The frame of a self-contained page. All text goes through maud, which escapes it.

use std::path::Path;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use swoop_output::Output;
use swoop_shared::file::FileError;
use swoop_shared::tuning::Tuning;

use crate::plot::{self, Chart};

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

/// What a page leads with.
pub fn findings(sentences: &[String]) -> Markup {
    html! { ul #findings { @for sentence in sentences { li { (sentence) } } } }
}

/// Plotters escapes the text in its charts.
pub fn figure(chart: &Chart, caption: &str) -> Result<Markup> {
    Ok(html! { figure { (PreEscaped(chart.svg()?)) figcaption { (caption) } } })
}

/// The first cell of each row heads it.
pub fn table<R: IntoIterator<Item = String>>(
    heads: impl IntoIterator<Item = impl Render>,
    rows: impl IntoIterator<Item = R>,
) -> Markup {
    html! { div.scroll { table {
        tr { @for head in heads { th { (head) } } }
        @for row in rows { tr { @for (column, cell) in row.into_iter().enumerate() {
            @if column == 0 { th { (cell) } } @else { td { (cell) } }
        } } }
    } } }
}

/// A section that lists what went wrong, if anything did.
pub fn problems(title: &str, lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { h2 { (title) } ul { @for line in lines { li { (line) } } } } }
}

/// The section that plots a tuning's dashes.
pub fn dashes(tuning: &Tuning) -> Result<Markup> {
    Ok(html! {
        h2 { "Dashes" }
        div.figures.wide {
            (figure(&plot::dash_curves(tuning), "Each dash's speed.")?)
            (figure(&plot::glide_ticks(tuning), "Dash + glide over level ground, with the best tick marked.")?)
        }
    })
}
