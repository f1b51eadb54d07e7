//! A report as a table for the terminal.

use crate::base::text::printable;
use crate::decisions::energy::Report;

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
