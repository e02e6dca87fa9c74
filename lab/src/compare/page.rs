//! A comparison as a page.

use maud::html;

use super::comparison::Comparison;
use crate::page::{page, problems};

impl Comparison {
    pub fn html(&self) -> String {
        page(
            "Two tunings compared",
            &html! {
                p.lead { (self.verdict()) }
                p { "A is " code { (self.a) } " and B is " code { (self.b) } ". Each figure is a mean over the seeds, with its 95% interval. "
                    "Both tunings play the same seeds, and the difference is taken seed by seed." }
                (problems("Failures", &self.failures))
                div.scroll { table {
                    tr { th { "Metric" } th { "B − A" } th { "A" } th { "B" } th { "Unit" } }
                    @for metric in &self.metrics {
                        tr { th { (metric.name) } td.warn[metric.significant] { (metric.difference) } td { (metric.a) } td { (metric.b) } td { (metric.unit) } }
                    }
                } }
                @for (name, groups) in [("A", &self.groups_a), ("B", &self.groups_b)] {
                    h2 { "By hunter and link, under " (name) }
                    (groups.html())
                }
                p.note { "Both are of the 30 s that each seed plays through the netcode." }
                h2 { "Routes that B makes impassable" }
                @if self.lost_routes.is_empty() { p { "None." } }
                ul { @for route in &self.lost_routes { li { (route) } } }
            },
        )
    }
}
