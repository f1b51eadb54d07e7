//! Improves a draft by taking a few runs out and placing them again.
//!
//! The runs are placed by curves that only estimate the battery's answer, so each move is judged by its true cost.

use super::battery::Dispatch;
use super::budget::Budget;
use super::curve::Curve;
use super::draft::Draft;
use super::placement::Placement;
use super::problem::Day;
use super::score::Score;

/// How often the first draft plans the battery again, at most.
const FIRST_DISPATCHES: usize = 8;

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
    budget: Budget,
    random: fastrand::Rng,
}

pub fn best_draft(day: &Day) -> Draft<'_> {
    let mut by_deadline: Vec<usize> = (0..day.runs.len()).collect();
    by_deadline.sort_by_key(|&run| day.runs[run].window.end);
    let mut budget = Budget::of(day);
    let draft = by_price(day, &by_deadline, &mut budget);
    let is_complete = draft.placements.iter().all(|placement| !placement.is_short_of(&Placement::default()));
    if day.runs.len() <= usize::from(day.battery.is_none()) || is_complete && budget.has_spent(0.6) {
        return draft;
    }
    let (alone, least_money) = each_alone(day, &mut budget);
    let dispatch = draft.dispatch(&mut budget);
    let mut search = Search {
        score: Score::of(&draft, &dispatch, &by_deadline),
        recent_values: dispatch.values.clone(),
        values: dispatch.values,
        draft,
        by_deadline,
        alone,
        least_money,
        budget,
        random: fastrand::Rng::with_seed(1),
    };
    let unplanned_money = search.start_early();
    search.improve(unplanned_money);
    search.draft
}

/// Places the runs one after the other, each where it is cheapest.
fn by_price<'a>(day: &'a Day, order: &[usize], budget: &mut Budget) -> Draft<'a> {
    let mut draft = Draft::new(day);
    for runs in order.chunks(order.len().div_ceil(FIRST_DISPATCHES).max(1)) {
        let (mut curves, origins) = (draft.curves(&draft.dispatch(budget).values), draft.origins.clone());
        let by_slot: Vec<Curve> = (0..origins.len())
            .filter(|&piece| piece == 0 || origins[piece - 1] != origins[piece])
            .map(|piece| curves[piece])
            .collect();
        for &run in runs {
            draft.place(run, &curves, 0.0, budget);
            if draft.cut_contested(budget) {
                curves = draft.origins.iter().map(|&slot| by_slot[slot]).collect();
            }
        }
    }
    draft
}

/// Places the runs one after the other, each as early as it fits.
fn by_time<'a>(day: &'a Day, order: &[usize], budget: &mut Budget) -> Draft<'a> {
    let (mut draft, mut free) = (Draft::new(day), Vec::new());
    for &run in order {
        free.resize(draft.slots.len(), Curve::default());
        draft.place(run, &free, 0.0, budget);
        draft.cut_contested(budget);
    }
    draft
}

/// Each run's placement if it were the only one, and what the day would cost if each could have that.
fn each_alone(day: &Day, budget: &mut Budget) -> (Vec<Placement>, f64) {
    let mut empty = Draft::new(day);
    let dispatch = empty.dispatch(budget);
    let curves = empty.curves(&dispatch.values);
    let place = |run| {
        empty.place(run, &curves, empty.battery_support(), budget);
        empty.replace(run, Placement::default())
    };
    let alone: Vec<Placement> = (0..day.runs.len()).map(place).collect();
    let money = empty.money(&dispatch) + alone.iter().map(|placement| placement.money).sum::<f64>();
    (alone, money)
}

impl Search<'_> {
    /// The runs that the others keep from their energy or their times, by deadline.
    fn crowded_out(&self, draft: &Draft) -> Vec<usize> {
        self.by_deadline.iter().copied().filter(|&run| draft.placements[run].is_short_of(&self.alone[run])).collect()
    }

    fn judge(&mut self) -> (Score, Vec<f64>) {
        let dispatch = self.draft.dispatch(&mut self.budget);
        (Score::of(&self.draft, &dispatch, &self.by_deadline), dispatch.values)
    }

    /// Tries every run as early as it fits, and again with a run first while one is crowded out. Returns what such a
    /// day costs with an idle battery.
    fn start_early(&mut self) -> f64 {
        let day = self.draft.day;
        let mut order = self.by_deadline.clone();
        let mut money = 0.0;
        for _ in 0..order.len() {
            let early = by_time(day, &order, &mut self.budget);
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
            if first.is_none() || self.budget.has_spent(0.5) {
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
        let (mut turn, mut failures) = (0, 0);
        while !self.budget.has_spent(1.0) {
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
            let is_priced = is_complete || turn < count || self.random.bool();
            failures = if self.try_move(&runs, is_priced) { 0 } else { failures + 1 };
            turn += 1;
        }
    }

    /// Places `runs` again in this order, and keeps that if it is better.
    fn try_move(&mut self, runs: &[usize], is_priced: bool) -> bool {
        let curves = if is_priced {
            // The draft's own values overshoot, as they hold only for a small change.
            let share = self.random.f64();
            let values = self.values.iter().zip(&self.recent_values).map(|(now, recent)| now + share * (recent - now));
            self.draft.curves(&values.collect::<Vec<_>>())
        } else {
            vec![Curve::default(); self.draft.slots.len()]
        };
        self.budget.spend(curves.len() + self.by_deadline.len());
        let support = if self.random.bool() { self.draft.battery_support() } else { 0.0 };
        let before: Vec<Placement> = runs.iter().map(|&run| self.draft.replace(run, Placement::default())).collect();
        let worth = |(&run, before): (&usize, &Placement)| {
            let spread = 0.5 + 1.2 * self.random.f64();
            (
                run,
                if is_priced {
                    before.mean_price + spread * (before.highest_price - before.mean_price)
                } else {
                    spread
                },
            )
        };
        let waiting: Vec<(usize, f64)> = runs.iter().zip(&before).map(worth).collect();
        let has_tolls = self.random.f64() < 0.9;
        for (at, &run) in runs.iter().enumerate() {
            let waiting = if has_tolls { &waiting[at + 1..] } else { &[] };
            let curves = self.draft.with_tolls(run, &curves, waiting, support, &mut self.budget);
            self.draft.place(run, &curves, support, &mut self.budget);
        }
        let has_moved =
            |draft: &Draft| runs.iter().zip(&before).any(|(&run, before)| draft.placements[run].uses != before.uses);
        if has_tolls && has_moved(&self.draft) {
            for &run in &runs[..runs.len() - 1] {
                self.draft.replace(run, Placement::default());
                self.draft.place(run, &curves, support, &mut self.budget);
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
        if self.draft.cut_contested(&mut self.budget) {
            (self.score, self.values) = self.judge();
            self.recent_values.clone_from(&self.values);
        }
        true
    }
}
