//! Improves a draft by taking a few runs out and placing them again.
//!
//! The runs are placed by curves that only estimate the battery's answer, so each move is judged by its true cost.

use super::battery::Dispatch;
use super::curve::Curve;
use super::draft::Draft;
use super::placement::Placement;
use super::problem::Day;
use super::score::Score;

/// A step is about one slot looked at once. A day with parts is a live one, and shares its thread with spoken commands.
const MOST_STEPS: usize = 3_000_000;
const MOST_LIVE_STEPS: usize = 300_000;
const LIVE_STEPS_PER_RUN: usize = 12_000;

struct Search<'a> {
    draft: Draft<'a>,
    by_deadline: Vec<usize>,
    score: Score,
    /// The value of stored energy in each piece: in the draft, and on average over the last moves.
    values: Vec<f64>,
    recent_values: Vec<f64>,
    /// Each run's placement if it were the only one, and what the day would cost if each could have that.
    alone: Vec<Placement>,
    least_money: f64,
    steps: usize,
    most_steps: usize,
    random: fastrand::Rng,
}

pub fn best_draft(day: &Day) -> Draft<'_> {
    let mut by_deadline: Vec<usize> = (0..day.runs.len()).collect();
    by_deadline.sort_by_key(|&run| day.runs[run].window.end);
    let (mut empty, mut steps) = (Draft::new(day), 0);
    let dispatch = empty.dispatch();
    let curves = empty.curves(&dispatch.values);
    let draft = in_order(day, &by_deadline, &curves, &mut steps);
    if day.runs.len() <= usize::from(day.battery.is_none()) {
        return draft;
    }
    let place_alone = |run| {
        empty.place(run, &curves, empty.battery_support(), &mut steps);
        empty.replace(run, Placement::default())
    };
    let alone: Vec<Placement> = (0..day.runs.len()).map(place_alone).collect();
    let least_money = empty.money(&dispatch) + alone.iter().map(|placement| placement.money).sum::<f64>();
    let dispatch = draft.dispatch();
    let mut search = Search {
        score: Score::of(&draft, &dispatch, &by_deadline),
        recent_values: dispatch.values.clone(),
        values: dispatch.values,
        draft,
        by_deadline,
        alone,
        least_money,
        steps,
        most_steps: if day.uses_parts { MOST_LIVE_STEPS.min(LIVE_STEPS_PER_RUN * day.runs.len()) } else { MOST_STEPS },
        random: fastrand::Rng::with_seed(1),
    };
    let unplanned_money = search.start_early();
    search.improve(unplanned_money);
    search.draft
}

/// Places the runs one after the other, by a curve for each of the day's slots.
fn in_order<'a>(day: &'a Day, order: &[usize], curves: &[Curve], steps: &mut usize) -> Draft<'a> {
    let (mut draft, mut by_piece) = (Draft::new(day), curves.to_vec());
    for &run in order {
        draft.place(run, &by_piece, 0.0, steps);
        if draft.cut_contested(steps) {
            by_piece = draft.origins.iter().map(|&slot| curves[slot]).collect();
        }
    }
    draft
}

impl Search<'_> {
    /// The runs that the others keep from their energy or their times, by deadline.
    fn crowded_out(&self, draft: &Draft) -> Vec<usize> {
        self.by_deadline.iter().copied().filter(|&run| draft.placements[run].is_short_of(&self.alone[run])).collect()
    }

    fn judge(&mut self) -> (Score, Vec<f64>) {
        self.steps += self.draft.slots.len() * if self.draft.day.battery.is_some() { 4 } else { 1 };
        let dispatch = self.draft.dispatch();
        (Score::of(&self.draft, &dispatch, &self.by_deadline), dispatch.values)
    }

    /// Tries every run as early as it fits, and again with a run first while one is crowded out. Returns what such a
    /// day costs with an idle battery.
    fn start_early(&mut self) -> f64 {
        let day = self.draft.day;
        let (mut order, free) = (self.by_deadline.clone(), vec![Curve::default(); day.slots.len()]);
        let mut money = 0.0;
        for _ in 0..order.len() {
            let early = in_order(day, &order, &free, &mut self.steps);
            money = early.money(&Dispatch::idle(early.slots.len()));
            if self.crowded_out(&self.draft).is_empty() {
                break;
            }
            let first = self.crowded_out(&early).first().copied();
            let before = std::mem::replace(&mut self.draft, early);
            let (score, values) = self.judge();
            if score.is_better_than(&self.score) {
                (self.score, self.recent_values, self.values) = (score, values.clone(), values);
            } else {
                self.draft = before;
            }
            if first.is_none() || self.steps > self.most_steps / 2 {
                break;
            }
            order.sort_by_key(|&run| Some(run) != first);
        }
        money
    }

    /// How many moves in a row may fail. It grows with the share of the saving that might still be gained.
    fn patience(&self, unplanned_money: f64) -> usize {
        let gap = (self.score.money - self.least_money - 1e-9) / (unplanned_money - self.score.money).max(1e-9);
        // The battery makes the least cost a much lower estimate.
        let moves = gap * if self.draft.day.battery.is_some() { 100.0 } else { 500.0 };
        let count = self.by_deadline.len();
        if gap > 0.001 { 2 * count + 8 + moves.min(300.0) as usize } else { 0 }
    }

    fn improve(&mut self, unplanned_money: f64) {
        let count = self.by_deadline.len();
        // Placing each run once more gives it the cheapest that is left, so the steps for that are always spent.
        let (mut turn, mut failures) = (0, 0);
        while self.steps < self.most_steps || turn < count && self.steps < 2 * self.most_steps {
            let crowded_out = self.crowded_out(&self.draft);
            let is_complete = crowded_out.is_empty();
            let mut runs = vec![self.by_deadline[turn % count]];
            if turn >= count {
                if is_complete && failures >= self.patience(unplanned_money) {
                    break;
                }
                runs.extend(self.random.choice(crowded_out));
                for _ in 0..self.random.usize(0..=6) {
                    runs.push(self.random.usize(..count));
                }
                runs.sort_unstable();
                runs.dedup();
                self.random.shuffle(&mut runs);
            }
            let by_price = is_complete || turn < count || self.random.bool();
            failures = if self.try_move(&runs, by_price) { 0 } else { failures + 1 };
            turn += 1;
        }
    }

    /// Places `runs` again in this order, and keeps that if it is better.
    fn try_move(&mut self, runs: &[usize], by_price: bool) -> bool {
        let curves = if by_price {
            // The draft's own values overshoot, as they hold only for a small change.
            let share = self.random.f64();
            let values = self.values.iter().zip(&self.recent_values).map(|(now, recent)| now + share * (recent - now));
            self.draft.curves(&values.collect::<Vec<_>>())
        } else {
            vec![Curve::default(); self.draft.slots.len()]
        };
        self.steps += curves.len() + self.by_deadline.len();
        let support = if self.random.bool() { self.draft.battery_support() } else { 0.0 };
        let before: Vec<Placement> = runs.iter().map(|&run| self.draft.replace(run, Placement::default())).collect();
        let worth = |(&run, before): (&usize, &Placement)| {
            let spread = 0.5 + 1.2 * self.random.f64();
            (
                run,
                if by_price { before.mean_price + spread * (before.highest_price - before.mean_price) } else { spread },
            )
        };
        let waiting: Vec<(usize, f64)> = runs.iter().zip(&before).map(worth).collect();
        let has_tolls = self.random.f64() < 0.9;
        for (at, &run) in runs.iter().enumerate() {
            let waiting = if has_tolls { &waiting[at + 1..] } else { &[] };
            let curves = self.draft.with_tolls(run, &curves, waiting, support, &mut self.steps);
            self.draft.place(run, &curves, support, &mut self.steps);
        }
        let has_moved =
            |draft: &Draft| runs.iter().zip(&before).any(|(&run, before)| draft.placements[run].uses != before.uses);
        if has_tolls && has_moved(&self.draft) {
            for &run in &runs[..runs.len() - 1] {
                self.draft.replace(run, Placement::default());
                self.draft.place(run, &curves, support, &mut self.steps);
            }
        }
        let is_kept = has_moved(&self.draft) && self.keep_if_better();
        if !is_kept {
            for (&run, placement) in runs.iter().zip(before) {
                self.draft.replace(run, placement);
            }
        }
        is_kept
    }

    fn keep_if_better(&mut self) -> bool {
        let (score, values) = self.judge();
        if !score.overloads_more_than(&self.score) {
            self.recent_values.iter_mut().zip(&values).for_each(|(recent, new)| *recent += 0.3 * (new - *recent));
        }
        if !score.is_better_than(&self.score) {
            return false;
        }
        (self.score, self.values) = (score, values);
        if self.draft.cut_contested(&mut self.steps) {
            (self.score, self.values) = self.judge();
            self.recent_values.clone_from(&self.values);
        }
        true
    }
}
