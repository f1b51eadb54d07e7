//! `steward schedule`: plans a day from a file, with no Home Assistant.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::day_file;
use crate::app::files::read_text;
use crate::decisions::energy::scheduler::{Day, Schedule, Use, schedule};

#[derive(clap::Args)]
pub struct Options {
    /// The day's prices, runs and battery, as JSON
    #[arg(value_name = "DAY.json")]
    day: PathBuf,
    /// Print the plan as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let day = day_file::parse(&read_text(&options.day)?).with_context(|| options.day.display().to_string())?;
    let began = Instant::now();
    let plan = schedule(&day);
    let milliseconds = began.elapsed().as_secs_f64() * 1000.0;

    let runs: Vec<Vec<f64>> = plan.runs.iter().map(|uses| watts_by_slot(uses, day.slots.len())).collect();
    let grid_watts: Vec<f64> = (day.slots.iter().zip(&plan.battery_watts).enumerate())
        .map(|(index, (slot, battery))| slot.net_watts() + runs.iter().map(|run| run[index]).sum::<f64>() - battery)
        .collect();
    let mut out = BufWriter::new(std::io::stdout().lock());
    if options.json {
        let (battery_watts, money) = (&plan.battery_watts, plan.money);
        let answer =
            json!({"runs": runs, "battery_watts": battery_watts, "money": money, "milliseconds": milliseconds});
        writeln!(out, "{answer}")?;
    } else {
        write!(out, "{}", table(&day, &plan, &runs, &grid_watts))?;
    }
    out.flush()?;
    let faults = faults(&day, &plan, &grid_watts);
    ensure!(faults.is_empty(), "{}", faults.join("; "));
    Ok(())
}

fn watts_by_slot(uses: &[Use], count: usize) -> Vec<f64> {
    let mut watts = vec![0.0; count];
    uses.iter().for_each(|used| watts[used.slot] = used.watts);
    watts
}

/// The runs that don't fit, and the first slot that is over the limit.
fn faults(day: &Day, plan: &Schedule, grid_watts: &[f64]) -> Vec<String> {
    let short = day.runs.iter().zip(&plan.runs).enumerate().filter_map(|(index, (run, uses))| {
        let missing = run.kwh - uses.iter().map(Use::watt_hours).sum::<f64>() / 1000.0;
        (missing > 1e-6 + run.kwh * 1e-9)
            .then(|| format!("`runs[{index}]` doesn't fit: it lacks {missing:.3} of its {:.3} kWh", run.kwh))
    });
    let over = day.slots.iter().zip(grid_watts).map(|(slot, watts)| watts - slot.limit_watts);
    let over = over.enumerate().find(|&(_, watts)| watts > 0.5);
    short.chain(over.map(|(slot, watts)| format!("slot {slot} is {watts:.0} W over `limit_watts`"))).collect()
}

fn table(day: &Day, plan: &Schedule, runs: &[Vec<f64>], grid_watts: &[f64]) -> String {
    let column = |title: &str, cell: &dyn Fn(usize) -> String| -> Vec<String> {
        std::iter::once(title.to_owned()).chain((0..day.slots.len()).map(cell)).collect()
    };
    let watts = |watts: f64| if watts.abs() < 0.5 { "-".to_owned() } else { format!("{watts:.0}") };
    let start = |slot: usize| {
        let minutes = (slot as f64 * day.slots[slot].hours * 60.0).round() as u64;
        format!("{}:{:02}", minutes / 60, minutes % 60)
    };
    let mut columns = vec![
        column("Slot", &|slot| slot.to_string()),
        column("Start", &start),
        column("Price", &|slot| format!("{:.4}", day.slots[slot].price)),
        column("Solar", &|slot| watts(day.slots[slot].solar_watts)),
        column("Base", &|slot| watts(day.slots[slot].base_watts)),
    ];
    columns
        .extend(runs.iter().enumerate().map(|(index, run)| column(&format!("Run {index}"), &|slot| watts(run[slot]))));
    columns.extend(day.battery.as_ref().map(|_| column("Battery", &|slot| watts(plan.battery_watts[slot]))));
    columns.push(column("Grid", &|slot| watts(grid_watts[slot])));
    let widths: Vec<usize> = columns.iter().map(|cells| cells.iter().map(String::len).max().unwrap_or(0)).collect();
    let mut text = String::new();
    for row in 0..=day.slots.len() {
        text.extend(columns.iter().zip(&widths).map(|(cells, width)| format!("  {:>width$}", cells[row])));
        text.push('\n');
    }
    let discharge = if day.battery.is_some() { ", and the battery's is positive when it discharges" } else { "" };
    text + &format!("Power is in watts{discharge}. The day costs {:.2}.\n", plan.money)
}
