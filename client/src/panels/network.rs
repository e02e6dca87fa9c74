//! The network panel: the link, graphs of the last half minute, and the causes of corrections.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};
use egui_plot::{Line, Plot, Points};
use swoop_net::client::{ClientState, Correction, Delays};
use swoop_net::link::{LinkSpec, PRESETS};
use swoop_net::udp::UdpLink;
use swoop_shared::tuning::{Policy, Tuning};

use crate::graphics::Graphics;
use crate::live::Live;
use crate::scene::Scene;
use crate::ui::Panels;

const HISTORY_SECONDS: f64 = 30.0;
const SAMPLE_SECONDS: f64 = 0.5;
const LISTED: usize = 4;

#[derive(Default)]
pub struct History {
    /// Each with its time: the round trip in ms, the percentage of snapshots lost, and kB/s down and up.
    samples: VecDeque<(f64, [f64; 4])>,
    corrections: VecDeque<(f64, Correction)>,
    /// The time, the newest snapshot's tick and the byte counts at the last sample, and the snapshots that have come since.
    mark: (f64, u32, [usize; 2]),
    snapshots: usize,
    /// At the last sample.
    delays: Delays,
}

impl History {
    fn read(&mut self, client: &ClientState, now: f64) {
        let (log, packet_queue, view) = (&client.log, &client.packets, &client.view);
        self.snapshots += log.snapshots.len();
        self.corrections.extend(log.correction.map(|correction| (now, correction)));
        let ((then, tick, bytes), totals) = (self.mark, [packet_queue.bytes_down, packet_queue.bytes_up]);
        if now - then >= SAMPLE_SECONDS {
            let sent = (f64::from(view.newest().saturating_sub(tick)) / view.interval()).floor();
            let loss = if sent > 0.0 { (1.0 - self.snapshots as f64 / sent).max(0.0) * 100.0 } else { 100.0 };
            let [down, up] = [0, 1].map(|way| (totals[way] - bytes[way]) as f64 / (now - then) / 1e3);
            let rtt = client.session.round_trip.unwrap_or_default().as_secs_f64() * 1e3;
            self.delays = Delays::of(&client.session, view, &client.prediction);
            self.samples.extend((tick > 0).then_some((now, [rtt, loss, down, up])));
            (self.mark, self.snapshots) = ((now, view.newest(), totals), 0);
        }
        self.samples.retain(|(when, _)| now - when < HISTORY_SECONDS);
        self.corrections.retain(|(when, _)| now - when < HISTORY_SECONDS);
    }

    fn draw_delays(&self, ui: &mut Ui, tuning: &Tuning) {
        let Delays { lead_ms, interpolation_ms, onset_ms, rewind_ms } = self.delays;
        let [onset_cap, rewind_cap] = [tuning.onset.cap, tuning.combat.rewind].map(|cap| f64::from(cap.0) * 1e3);
        let onset_ms = if tuning.onset.slow == Policy::Scheduled { onset_ms.min(onset_cap) } else { 0.0 };
        ui.label(format!("Lead {lead_ms:.0} ms, interpolation {interpolation_ms:.0} ms"));
        ui.label(format!("Onset {onset_ms:.0} ms, rewind {rewind_ms:.0} ms of {rewind_cap:.0}"));
    }

    fn draw(&self, ui: &mut Ui, now: f64) {
        let latest = self.samples.back().map_or([0.0; 4], |(_, values)| *values);
        let mean_loss =
            self.samples.iter().map(|(_, values)| values[1]).sum::<f64>() / self.samples.len().max(1) as f64;
        let graphs: [(String, &[usize]); 3] = [
            (format!("Round trip: {:.0} ms", latest[0]), &[0]),
            (format!("Snapshots lost: {mean_loss:.1}%"), &[1]),
            (format!("Down {:.1} kB/s, up {:.1} kB/s", latest[2], latest[3]), &[2, 3]),
        ];
        for (index, (heading, columns)) in graphs.into_iter().enumerate() {
            ui.label(heading);
            graph(index, 5.0).show(ui, |plot| {
                for column in columns {
                    plot.line(Line::new(
                        "",
                        self.samples.iter().map(|(when, values)| [when - now, values[*column]]).collect::<Vec<_>>(),
                    ));
                }
            });
        }
        ui.label(format!("Corrections, in metres: {}", self.corrections.len()));
        let sizes: Vec<[f64; 2]> =
            self.corrections.iter().map(|(when, correction)| [when - now, correction.shift.length().into()]).collect();
        graph(3, 0.5).show(ui, |plot| plot.points(Points::new("", sizes).radius(2.5).stems(0.0)));
        for (when, Correction { shift, cause, field, .. }) in self.corrections.iter().rev().take(LISTED) {
            ui.weak(format!("{:.0} s ago: {:.2} m by {}, first in {field}", now - when, shift.length(), cause.name()));
        }
    }
}

fn graph<'a>(index: usize, least_top: f64) -> Plot<'a> {
    let plot = Plot::new(("network", index))
        .height(62.0)
        .include_x(-HISTORY_SECONDS)
        .include_x(0.0)
        .include_y(0.0)
        .include_y(least_top);
    plot.grid_spacing(4.0..=40.0)
        .show_grid(false)
        .show_axes([false, true])
        .y_axis_min_width(28.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
}

pub fn draw(
    mut contexts: EguiContexts,
    (time, scene, graphics): (Res<Time<Real>>, Res<Scene>, Res<Graphics>),
    client: ClientState,
    (live, udp): (Option<NonSendMut<Live>>, Option<ResMut<UdpLink>>),
    mut panels: ResMut<Panels>,
    mut history: Local<History>,
) -> Result {
    let (context, now) = (contexts.ctx_mut()?, time.elapsed_secs_f64());
    let (Some(mut live), Some(mut udp)) = (live, udp) else { return Ok(()) };
    if udp.is_added() {
        *history = History::default();
    }
    history.read(&client, now);

    let (right, height) = (context.content_rect().right(), context.content_rect().height() - 70.0);
    egui::Window::new("Network")
        .open(&mut panels.network)
        .default_pos([right - 320.0, 8.0])
        .default_size([300.0, height])
        .vscroll(true)
        .show(context, |ui| {
            edit_link(ui, &mut live.plan.link);
            udp.set_spec(&live.plan.link);
            ui.checkbox(&mut live.show_ghost, "Show the server's ghost of me");
            let policy = format!("{:?}", scene.rules.tuning.onset.slow).to_lowercase();
            ui.label(format!("Slows are {policy}. F3 flips that."));
            ui.separator();
            history.draw_delays(ui, &scene.rules.tuning);
            history.draw(ui, now);
            ui.weak(format!(
                "{:.0} frames a second; the game's own systems take {:.2} ms",
                graphics.frames_per_second,
                graphics.own_time.as_secs_f32() * 1e3
            ));
        });
    Ok(())
}

fn edit_link(ui: &mut Ui, link: &mut LinkSpec) {
    ui.horizontal_wrapped(|ui| {
        PRESETS.into_iter().for_each(|(name, preset)| drop(ui.selectable_value(link, preset, name)))
    });
    if link.log.is_some() {
        ui.label(format!("Playing {link}"));
        return;
    }
    for (name, value, range, unit) in link.keys() {
        ui.add(egui::Slider::new(value, range).text(format!("{name}, {unit}")).max_decimals(1));
    }
}
