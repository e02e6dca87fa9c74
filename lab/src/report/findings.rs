//! What the report's figures come to, in plain words.

use swoop_shared::trial::GlideTicks;

use super::figures::{LinkReport, Mechanic, MechanicKind, Pursuits, RELIABLE, Report, length, percent};
use super::matrix::Cell;
use crate::probe::GAP_METRES;

pub(super) fn write(report: &Report) -> Vec<String> {
    let impossible: Vec<&str> =
        report.mechanics.iter().filter(|mechanic| !mechanic.possible).map(|mechanic| mechanic.name.as_str()).collect();
    let findings = [
        worst_cell(report),
        (!report.violations.is_empty()).then(|| {
            format!("The bot matches broke {} invariants; they are listed at the end.", report.violations.len())
        }),
        (!impossible.is_empty())
            .then(|| format!("With this tuning these drills fail even with no network: {}.", impossible.join(", "))),
        Some(reliability(report, MechanicKind::Move, "Every move succeeds on the server")),
        Some(reliability(report, MechanicKind::Attack, "What hits on the attacker's screen also hits on the server")),
        slows(report),
        spikes(report),
        largest_imposed(report),
        Some(pursuits(report)),
        Some(fights(report)),
        glides(report),
    ];
    findings.into_iter().flatten().collect()
}

fn cells(report: &Report, kind: MechanicKind) -> impl Iterator<Item = (&Mechanic, &LinkReport, &Cell)> {
    let rows = report.mechanics.iter().filter(move |mechanic| mechanic.possible && mechanic.kind == kind);
    rows.flat_map(|mechanic| report.links.iter().zip(&mechanic.cells).map(move |(link, cell)| (mechanic, link, cell)))
}

fn worst_cell(report: &Report) -> Option<String> {
    let all = [MechanicKind::Move, MechanicKind::Attack, MechanicKind::Imposed]
        .into_iter()
        .flat_map(|kind| cells(report, kind));
    let (mechanic, link, cell) = all.max_by(|a, b| a.2.severity().total_cmp(&b.2.severity()))?;
    let correction =
        cell.correction().map_or("no correction".to_owned(), |size| format!("a correction of up to {size}"));
    Some(format!(
        "The worst cell is {} on {}: it succeeds {} of the time, after {}, with {correction}.",
        mechanic.name,
        link.name,
        percent(cell.success()),
        cell.delay()
    ))
}

fn reliability(report: &Report, kind: MechanicKind, claim: &str) -> String {
    let holds = |link: &&LinkReport| {
        cells(report, kind).all(|(_, on, cell)| on.name != link.name || cell.success() >= RELIABLE)
    };
    let good: Vec<&str> = report.links.iter().filter(holds).map(|link| link.name.as_str()).collect();
    let worst = cells(report, kind)
        .min_by(|a, b| a.2.success().total_cmp(&b.2.success()))
        .filter(|(.., cell)| cell.success() < RELIABLE);
    let Some((mechanic, link, cell)) = worst else {
        return format!("{claim} at least {} of the time, on every link.", percent(RELIABLE));
    };
    let weakest =
        format!("The weakest is {} on {}: {} of {} trials.", mechanic.name, link.name, cell.succeeded, cell.trials);
    if good.is_empty() {
        format!("No link is reliable. {weakest}")
    } else {
        format!("{claim} at least {} of the time on {}. {weakest}", percent(RELIABLE), good.join(", "))
    }
}

fn slows(report: &Report) -> Option<String> {
    let link = report.links.iter().find(|link| link.name == "regional").or(report.links.last())?;
    Some(format!(
        "On {}, an immediate slow yanks a runner back {}. A scheduled one starts {:.0} ms after the hit, and leaves {} of hits without a correction.",
        link.name,
        length(link.immediate.median_error_m),
        link.scheduled.onset_ms,
        percent(link.scheduled.smooth),
    ))
}

fn spikes(report: &Report) -> Option<String> {
    let link = report.links.iter().max_by(|a, b| a.scheduled_spike.onset_ms.total_cmp(&b.scheduled_spike.onset_ms))?;
    Some(format!(
        "On {}, {} of gliders that are spiked within {GAP_METRES} m of land still reach it if spikes are scheduled. If they are immediate, {} do, and the victim is yanked back {}.",
        link.name,
        percent(link.scheduled_spike.reached_land?),
        percent(link.immediate_spike.reached_land?),
        length(link.immediate_spike.median_error_m),
    ))
}

fn largest_imposed(report: &Report) -> Option<String> {
    let (mechanic, link, cell) =
        cells(report, MechanicKind::Imposed).max_by(|a, b| a.2.worst_error_m.total_cmp(&b.2.worst_error_m))?;
    Some(format!(
        "Of the effects that the server imposes, {} corrects most: up to {} on {}.",
        mechanic.name,
        cell.correction()?,
        link.name
    ))
}

fn pursuits(report: &Report) -> String {
    let Pursuits { chase, ambush } = &report.pursuits;
    let [caught, killed] = [chase, ambush].map(|drill| {
        let (with, without) = (drill.with_hit_slow, drill.without_hit_slow);
        let doubt = if with.low > without.high || with.high < without.low { "" } else { ", which could be chance" };
        format!("{:.0}% of the time with hit slow and {:.0}% without{doubt}", with.mean * 100.0, without.mean * 100.0)
    });
    format!("One on one, a runner at half health is caught {caught}. An ambushed one is killed {killed}.")
}

fn fights(report: &Report) -> String {
    let fights = &report.fights;
    let [with, without] =
        [&fights.with_hit_slow, &fights.without_hit_slow].map(|count| format!("{:.1}%", count.concluded.mean * 100.0));
    let verdict = if fights.difference.excludes_zero() {
        "That is more than chance."
    } else {
        "Over these seeds, that could be chance."
    };
    format!(
        "In brawls, where bots flee only when they are nearly dead, {with} of fights end in a kill with hit slow and {without} without. {verdict}"
    )
}

fn glides(report: &Report) -> Option<String> {
    let tuning = &report.tuning;
    let best = |kit: u8| {
        GlideTicks::of(tuning, kit).map(|ticks| format!("tick {} for {}", ticks.best().0, tuning.hunter.name(kit)))
    };
    let ticks: Vec<String> = tuning.playable().filter_map(best).collect();
    (!ticks.is_empty()).then(|| format!("A dash + glide goes farthest with the glider opened on {}.", ticks.join(", ")))
}
