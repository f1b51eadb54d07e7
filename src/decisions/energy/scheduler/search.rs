//! Improves a draft by taking a few runs out and placing them again.
//!
//! The runs are placed by curves that only estimate the battery's answer, so each move is judged by its true cost.

use std::cmp::Ordering;

use super::curve::Curve;
use super::draft::Draft;
use super::placement::Placement;
use super::problem::Day;

/// A step is about one slot looked at once.
const MOST_STEPS: usize = 500_000;

/// What makes one draft better than another, the weightiest first.
struct Score {
    /// Watt-hours above the limit, where runs count on the battery to keep it.
    overload: f64,
    /// The watt-hours that each run lacks, by deadline.
    missing: Vec<f64>,
    broken_times: usize,
    money: f64,
    /// The runs' kWh, each times its slot's number.
    lateness: f64,
}

impl Score {
    fn is_complete(&self) -> bool {
        self.overload < 1e-4 && self.broken_times == 0 && self.missing.iter().all(|&missing| missing == 0.0)
    }

    fn compare(&self, other: &Self) -> Ordering {
        let compare = |a: f64, b: f64, tie: f64| if (a - b).abs() <= tie { Ordering::Equal } else { a.total_cmp(&b) };
        let missing = self.missing.iter().zip(&other.missing).map(|(&a, &b)| compare(a, b, 1e-4));
        compare(self.overload, other.overload, 1e-4)
            .then(missing.fold(Ordering::Equal, Ordering::then))
            .then(self.broken_times.cmp(&other.broken_times))
            .then(compare(self.money, other.money, 1e-9))
            .then(compare(self.lateness, other.lateness, 1e-6))
    }
}

struct Search<'a> {
    draft: Draft<'a>,
    by_deadline: Vec<usize>,
    score: Score,
    /// The value of stored energy in each slot: in the draft, and on average over the last moves.
    values: Vec<f64>,
    recent_values: Vec<f64>,
    steps: usize,
    random: fastrand::Rng,
}

fn curves(draft: &Draft, values: &[f64]) -> Vec<Curve> {
    match &draft.day.battery {
        Some(battery) => {
            draft.slots.iter().zip(values).map(|(slot, &value)| Curve::with_battery(slot, battery, value)).collect()
        }
        None => draft.slots.iter().map(Curve::without_battery).collect(),
    }
}

/// The draft's score, and its values of stored energy.
fn judge(draft: &Draft, by_deadline: &[usize], steps: &mut usize) -> (Score, Vec<f64>) {
    let dispatch = draft.dispatch();
    let uses = draft.placements.iter().flat_map(|placement| &placement.uses);
    *steps += draft.slots.len() * if draft.day.battery.is_some() { 4 } else { 1 };
    let score = Score {
        overload: if draft.day.uses_parts { 0.0 } else { draft.overload(&dispatch) },
        missing: by_deadline.iter().map(|&run| draft.placements[run].missing).collect(),
        broken_times: draft.placements.iter().filter(|placement| placement.breaks_times).count(),
        money: draft.money(&dispatch),
        lateness: uses.map(|used| used.watt_hours() / 1000.0 * draft.origins[used.slot] as f64).sum(),
    };
    (score, dispatch.values)
}

/// Places the runs one after the other: where they are cheapest, or else as early as they fit.
fn first_draft<'a>(day: &'a Day, order: &[usize], by_price: bool, steps: &mut usize) -> Draft<'a> {
    let mut draft = Draft::new(day);
    let values = draft.dispatch().values;
    let day_curves = if by_price { curves(&draft, &values) } else { vec![Curve::default(); day.slots.len()] };
    let mut curves = day_curves.clone();
    for &run in order {
        draft.place(run, &curves, 0.0, steps);
        if day.uses_parts && draft.cut_contested() {
            *steps += 4 * draft.slots.len();
            curves = draft.origins.iter().map(|&slot| day_curves[slot]).collect();
        }
    }
    draft
}

pub fn best_draft(day: &Day) -> Draft<'_> {
    let mut by_deadline: Vec<usize> = (0..day.runs.len()).collect();
    by_deadline.sort_by_key(|&run| day.runs[run].window.end);
    let mut steps = 0;
    let draft = first_draft(day, &by_deadline, true, &mut steps);
    if day.runs.len() + usize::from(day.battery.is_some()) <= 1 || day.runs.is_empty() {
        return draft;
    }
    let (score, values) = judge(&draft, &by_deadline, &mut steps);
    let random = fastrand::Rng::with_seed(1);
    let mut search = Search { draft, by_deadline, score, recent_values: values.clone(), values, steps, random };
    if !search.score.is_complete() {
        let early = first_draft(day, &search.by_deadline, false, &mut search.steps);
        let (score, values) = judge(&early, &search.by_deadline, &mut search.steps);
        if score.compare(&search.score).is_lt() {
            search = Search { draft: early, score, recent_values: values.clone(), values, ..search };
        }
    }
    search.improve();
    search.draft
}

impl Search<'_> {
    fn improve(&mut self) {
        let count = self.by_deadline.len();
        let patience = 20 * count + 8;
        let mut failures = 0;
        for turn in 0.. {
            let is_complete = self.score.is_complete();
            if self.steps > MOST_STEPS || failures > if is_complete { patience } else { 20 * patience } {
                break;
            }
            let mut runs = vec![self.by_deadline[turn % count]];
            if turn >= count {
                for _ in 0..self.random.usize(0..=2) {
                    runs.push(self.random.usize(..count));
                }
                if !is_complete {
                    let is_short = |placement: &Placement| placement.missing > 0.0 || placement.breaks_times;
                    let short: Vec<usize> = (0..count).filter(|&run| is_short(&self.draft.placements[run])).collect();
                    runs.extend(self.random.choice(short));
                }
                runs.sort_unstable();
                runs.dedup();
                self.random.shuffle(&mut runs);
            }
            let by_price = is_complete || turn < count || self.random.bool();
            failures = if self.try_move(&runs, by_price) { 0 } else { failures + 1 };
        }
    }

    /// Places `runs` again in this order, and keeps that if it is better.
    fn try_move(&mut self, runs: &[usize], by_price: bool) -> bool {
        let day = self.draft.day;
        let share = self.random.f64();
        let values: Vec<f64> =
            self.values.iter().zip(&self.recent_values).map(|(now, recent)| now + share * (recent - now)).collect();
        let curves =
            if by_price { curves(&self.draft, &values) } else { vec![Curve::default(); self.draft.slots.len()] };
        self.steps += curves.len();
        let support = day.battery.as_ref().filter(|_| !day.uses_parts && self.random.bool());
        let before: Vec<Placement> = runs.iter().map(|&run| self.draft.replace(run, Placement::default())).collect();
        for &run in runs {
            self.draft.place(run, &curves, support.map_or(0.0, |battery| battery.watts), &mut self.steps);
        }
        if runs.iter().zip(&before).all(|(&run, before)| self.draft.placements[run] == *before) {
            return false;
        }
        let (score, values) = judge(&self.draft, &self.by_deadline, &mut self.steps);
        if score.overload <= self.score.overload + 1e-4 {
            self.recent_values.iter_mut().zip(&values).for_each(|(recent, new)| *recent += 0.3 * (new - *recent));
        }
        let is_better = score.compare(&self.score).is_lt();
        if is_better {
            (self.score, self.values) = (score, values);
        } else {
            runs.iter().zip(before).for_each(|(&run, placement)| drop(self.draft.replace(run, placement)));
        }
        is_better
    }
}
