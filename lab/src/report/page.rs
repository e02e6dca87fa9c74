//! The report as one page.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::figures::{
    FightCount, LARGE_CORRECTION_M, LONG_DELAY_MS, LinkReport, Mechanic, MechanicKind, RELIABLE, Report, length,
    percent,
};
use super::matrix::Cell;
use crate::page::{dashes, findings, page, problems};
use crate::plot::{Chart, Series};
use crate::probe::{GAP_METRES, Onsets};

impl Report {
    pub fn html(&self) -> Result<String> {
        Ok(page(
            "Mechanics under latency",
            &html! {
                (findings(&self.findings))
                h2 { "Each mechanic on each link" }
                p.note { "How often the server made the intended move. Under it, the delay: from a move or a hit on the player's screen "
                    "until the server plays it, or from a hit on the player until its effect begins. Then the largest correction, and how many trials had one." }
                p.note { "A cell has the colour of the worst of the three. Red is a success under " (percent(RELIABLE)) ", a delay over " (LONG_DELAY_MS)
                    " ms or a correction over " (LARGE_CORRECTION_M) " m. Amber is any failure or correction, or a delay over " (LONG_DELAY_MS / 2.0) " ms. "
                    "A cell leads to its worst trial." }
                (self.matrix())
                h2 { "Onset policies" }
                p.note { "A major slow on a running victim. The correction is the median over the hits, and the delays run from the hit on the server." }
                (self.onsets(|link| [&link.scheduled, &link.immediate]))
                p.note { "A spike of a hunter who glides toward land, anywhere in the last " (GAP_METRES) " m. "
                    "A scheduled one lets the victim glide on until it has heard." }
                (self.onsets(|link| [&link.scheduled_spike, &link.immediate_spike]))
                h2 { "Where the time goes" }
                (self.delays())
                (dashes(&self.tuning)?)
                h2 { "Chase and ambush" }
                (self.chases())
                h2 { "Bot matches" }
                (self.matches())
                h2 { "Worst trials" }
                p.note { "Each chart follows the coordinate in which the client and the server were furthest apart." }
                @for (row, mechanic) in self.mechanics.iter().enumerate().filter(|(_, mechanic)| mechanic.possible) {
                    details {
                        summary { (mechanic.name) }
                        div.figures { @for (column, (link, cell)) in self.links.iter().zip(&mechanic.cells).enumerate() {
                            figure id={ "cell-" (row) "-" (column) } {
                                figcaption { (mechanic.name) " on " (link.name) }
                                (PreEscaped(paths(mechanic, cell).svg()?))
                            }
                        } }
                    }
                }
                (problems("Violations", &self.violations))
            },
        ))
    }

    fn matrix(&self) -> Markup {
        html! { div.scroll { table #matrix {
            tr { th {} @for link in &self.links { th { (link.name) small { (link.rtt_ms) " ms, " (link.loss_percent) "%" } } } }
            @for (row, mechanic) in self.mechanics.iter().enumerate() { tr {
                th { (mechanic.name) }
                @for (column, cell) in mechanic.cells.iter().enumerate() {
                    @if mechanic.possible {
                        td class=(grade(cell)) { a href={ "#cell-" (row) "-" (column) } {
                            (percent(cell.success()))
                            small { (cell.delay()) }
                            @if let Some(correction) = cell.correction() { small { (correction) " · " (cell.corrected) "/" (cell.trials) } }
                        } }
                    } @else {
                        td { "n/a" }
                    }
                }
            } }
        } } }
    }

    fn onsets(&self, policies: fn(&LinkReport) -> [&Onsets; 2]) -> Markup {
        let lands = self.links.iter().any(|link| policies(link)[0].reached_land.is_some());
        let columns = 5 + usize::from(lands);
        html! { div.scroll { table {
            tr { th rowspan="2" {} th colspan=(columns) { "Scheduled" } th colspan=(columns) { "Immediate" } }
            tr { @for _ in 0..2 { td { "Correction" } td { "Under" br; "1 cm" } td { "Onset" } td { "Victim" br; "sees" } td { "Attacker" br; "sees" } @if lands { td { "Reaches" br; "land" } } } }
            @for link in &self.links { tr {
                th { (link.name) }
                @for onsets in policies(link) {
                    td { (length(onsets.median_error_m)) }
                    td class=(if onsets.smooth >= RELIABLE { "good" } else { "warn" }) { (percent(onsets.smooth)) }
                    @for ms in [onsets.onset_ms, onsets.victim_sees_ms, onsets.attacker_sees_ms] { td { (format!("{ms:.0} ms")) } }
                    @if let Some(share) = onsets.reached_land { td { (percent(share)) } }
                }
            } }
        } } }
    }

    fn delays(&self) -> Markup {
        html! {
            p.note { "Eight bot clients on each link. While the server waits for a hunter's input, others are shown a guess. "
                "A hit behind cover is the price of rewinding: the victim had left the attacker's sight by the server's present." }
            div.scroll { table #delays {
                tr {
                    th {} th { "Lead" } th { "Interpolation" } th { "Rewind" } th { "Waiting" small { "of ticks" } }
                    th { "Guess is off" small { "p99" } } th { "Behind cover" small { "of hits, by at most" } }
                }
                @for link in &self.links { tr {
                    th { (link.name) }
                    @for ms in [link.delays.lead_ms, link.delays.interpolation_ms, link.delays.rewind_ms] { td { (format!("{ms:.0} ms")) } }
                    td { (format!("{:.1}%", link.waiting_share * 100.0)) }
                    td { (length(link.lag.published_error_p99_m)) }
                    td { (format!("{:.1}%, {}", link.lag.hits_behind_cover * 100.0, length(link.lag.behind_cover_max_m))) }
                } }
            } }
        }
    }

    fn chases(&self) -> Markup {
        let on_links = self.links.iter().map(|link| (link.name.as_str(), &link.pursuits));
        html! {
            p.note { "Each hunter attacks each from 4 to 12 m, and the victim flees with every move. It starts a chase at half health, "
                "and an ambush at full health but a second late. The figures are the share killed, with 95% intervals. "
                "More trials narrow those of the links." }
            div.scroll { table #pursuits {
                tr { th rowspan="2" {} th colspan="2" { "Chase" } th colspan="2" { "Ambush" } }
                tr { @for _ in 0..2 { td { "Hit slow on" } td { "Off" } } }
                @for (name, pursuits) in [("No network", &self.pursuits)].into_iter().chain(on_links) { tr {
                    th { (name) }
                    @for drill in [&pursuits.chase, &pursuits.ambush] {
                        td { (drill.with_hit_slow.as_percent()) } td { (drill.without_hit_slow.as_percent()) }
                    }
                } }
            } }
        }
    }

    fn matches(&self) -> Markup {
        let fights = |name: &str, count: &FightCount| {
            html! { tr {
                th { (name) } td { (count.kills) } td { (count.escapes) }
                td { (format!("{:.1}% ± {:.1}", count.concluded.mean * 100.0, (count.concluded.high - count.concluded.mean) * 100.0)) }
            } }
        };
        html! {
            p.note { "Whole brawls of eight bots, without a network. A fight runs from a hunter's first hit until it falls, "
                "or has gone unhit long enough to regain health." }
            div.scroll { table {
                tr { th {} th { "Kills" } th { "Escapes" } th { "Ended in a kill" } }
                (fights("Hit slow on", &self.fights.with_hit_slow))
                (fights("Hit slow off", &self.fights.without_hit_slow))
            } }
            p.note { "Eight bot clients on each link. Bytes are for each client, with IP and UDP headers. "
                "Frame times depend on the machine, whose other cores were busy." }
            div.scroll { table {
                tr { th {} th { "Down" } th { "Up" } th { "Server frame" small { "p50, p99" } } th { "Starved" small { "frames" } } th { "Corrections" small { "a player a minute" } } }
                @for link in &self.links { tr {
                    th { (link.name) }
                    td { (format!("{:.1} kB/s", link.down_bytes_per_s / 1e3)) }
                    td { (format!("{:.1} kB/s", link.up_bytes_per_s / 1e3)) }
                    td { (format!("{:.0}, {:.0} µs", link.server_tick_us.p50, link.server_tick_us.p99)) }
                    td { (format!("{:.2}%", link.starved_frames * 100.0)) }
                    td { (format!("{:.1}", link.corrections_a_player_a_minute)) }
                } }
            } }
        }
    }
}

fn grade(cell: &Cell) -> &'static str {
    if cell.severity() > 1.0 + 1e-9 {
        "bad"
    } else if cell.success() < 1.0 || cell.corrected > 0 || cell.delay_ms > LONG_DELAY_MS / 2.0 {
        "warn"
    } else {
        "good"
    }
}

fn paths(mechanic: &Mechanic, cell: &Cell) -> Chart<'static> {
    let apart = cell
        .worst_path
        .iter()
        .map(|[predicted, actual]| (*predicted - *actual).abs())
        .reduce(|a, b| a.max(b))
        .unwrap_or_default();
    let axis = apart.max_position();
    let names = if mechanic.kind == MechanicKind::Attack {
        ["target on screen", "on the server"]
    } else {
        ["predicted", "server"]
    };
    let line = |end: usize| Series::by_tick(names[end], cell.worst_path.iter().map(|ends| ends[end][axis]));
    Chart { axes: ["tick", ["along, m", "height, m", "across, m"][axis]], lines: vec![line(0), line(1)] }
}
