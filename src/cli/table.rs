//! Reports as tables for the terminal.

use crate::base::text::printable;
use crate::base::units::Watts;
use crate::decisions::energy::{Report, RunReport};

/// A run's coming periods, by the home's clocks.
pub fn periods(run: &RunReport) -> String {
    let row = |from: &str, to: &str, watts: &str| format!("  {from:5}  {to:5}  {watts:>9}\n");
    let clock = |time| run.zone.local(time).strftime("%H:%M").to_string();
    let rows =
        run.periods.iter().map(|own| row(&clock(own.start), &clock(own.end), &Watts::new(own.value).to_string()));
    row("From", "To", "Watts") + &rows.collect::<String>()
}

pub fn table(report: &Report) -> String {
    if report.steps.is_empty() {
        return String::new();
    }
    let width = report.steps.iter().map(|step| step.name.chars().count()).max().unwrap_or(0).max(6);
    let row = |cells: [&str; 6]| {
        format!(
            "  {:width$}  {:>5}  {:>5}  {:>9}  {:>4}  {}",
            cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]
        )
        .trim_end()
        .to_owned()
            + "\n"
    };
    let steps = report.steps.iter().map(|step| {
        let source = serde_json::json!(step.source).as_str().unwrap_or_default().to_owned()
            + if step.source.is_estimate() { " (estimate)" } else { "" };
        row([
            &printable(&step.name),
            &format!("{:.0}%", step.from),
            &format!("{:.0}%", step.to),
            &step.watts.to_string(),
            &step.cost.to_string(),
            &source,
        ])
    });
    row(["Device", "From", "To", "Watts", "Cost", "Watts from"])
        + &steps.collect::<String>()
        + &row(["Total", "", "", &report.planned().to_string(), &report.cost().to_string(), ""])
}
