use proptest::prelude::*;

use super::*;
use crate::scenarios::seeded;

/// Every plan, as its watts and cost.
fn brute_force(loads: &[Vec<Choice>]) -> Vec<(Watts, u64)> {
    loads.iter().fold(vec![(Watts::ZERO, 0)], |plans, choices| {
        let with =
            |&(watts, cost): &(Watts, u64)| choices.iter().map(move |c| (watts + c.watts, cost + u64::from(c.cost)));
        plans.iter().copied().chain(plans.iter().flat_map(with)).collect()
    })
}

fn adds_up(loads: &[Vec<Choice>], plan: &Solution) -> bool {
    let picked = || loads.iter().zip(&plan.picks).filter_map(|(choices, pick)| Some(choices[(*pick)?]));
    plan.picks.len() == loads.len()
        && picked().map(|choice| choice.watts).sum::<Watts>() == plan.watts
        && picked().map(|choice| u64::from(choice.cost)).sum::<u64>() == plan.cost
}

fn loads(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec<Choice>>> {
    let tenths = prop_oneof![1..40i64, (1..12i64).prop_map(|steps| steps * 260), 1..9_000i64];
    let cost = prop_oneof![0..4u32, 1..10u32, (3..10u32).prop_map(|cost| cost * 10)];
    let choice = (tenths, cost).prop_map(|(tenths, cost)| Choice { watts: Watts::from_tenths(tenths), cost });
    prop::collection::vec(prop::collection::vec(choice, 0..5), count)
}

fn goal(up_to: i64) -> impl Strategy<Value = Goal> {
    (1..up_to, 0..400i64, 0..3).prop_map(|(aim, width, shape)| {
        let (aim, width) = (Watts::from_tenths(aim), Watts::from_tenths(width));
        match shape {
            0 => Goal::at_least(aim),
            1 => Goal { least: aim.times(0.97), aim, most: Some(aim), capped: true },
            _ => Goal { least: aim - width, aim, most: Some(aim + width), capped: false },
        }
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_cheapest_plan_is_brute_forces(loads in loads(0..7), goal in goal(16_000)) {
        let rank = |watts: Watts, cost| (cost, (watts - goal.aim).abs());
        let best = brute_force(&loads).into_iter().filter(|plan| goal.is_met_by(plan.0)).map(|plan| rank(plan.0, plan.1)).min();
        let plan = cheapest(&loads, &goal);
        prop_assert_eq!(plan.as_ref().map(|plan| rank(plan.watts, plan.cost)), best);
        prop_assert!(plan.is_none_or(|plan| plan.proven && goal.is_met_by(plan.watts) && adds_up(&loads, &plan)));
    }

    #[test]
    fn the_nearest_plan_is_brute_forces(loads in loads(0..6), goal in goal(8_000)) {
        let rank = |watts: Watts, cost| ((watts - goal.aim).abs(), cost);
        let allowed = |watts| !goal.capped || Some(watts) <= goal.most;
        let best = brute_force(&loads).into_iter().filter(|plan| allowed(plan.0)).map(|plan| rank(plan.0, plan.1)).min();
        let plan = nearest(&loads, &goal);
        prop_assert_eq!(Some(rank(plan.watts, plan.cost)), best);
        prop_assert!(allowed(plan.watts) && adds_up(&loads, &plan));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn in_a_large_home_the_search_and_the_table_agree_on_cost(loads in loads(40..70), goal in goal(40_000)) {
        let menus = Menus::new(&loads, goal.most.map_or(i64::MAX, Watts::tenths));
        let high = goal.most.map_or(goal.aim.tenths() + menus.largest(), Watts::tenths);
        let window = Window { low: goal.least.tenths(), aim: goal.aim.tenths(), high };
        let by_table = by_watts::cheapest(&menus, window).ok().unwrap().map(|picks| solution(&picks, true));
        let plan = cheapest(&loads, &goal);
        prop_assert_eq!(plan.as_ref().map(|plan| plan.cost), by_table.as_ref().map(|plan| plan.cost));
        prop_assert!(plan.iter().chain(&by_table).all(|plan| adds_up(&loads, plan) && goal.is_met_by(plan.watts)));
    }
}

#[test]
fn a_problem_past_every_budget_gets_a_plan_that_says_it_is_unproven() {
    let load = |i: i64| vec![Choice { watts: Watts::from_tenths(2_000 + i), cost: 2_000 + i as u32 }];
    let loads: Vec<_> = (0..5_000).map(load).collect();
    let plan = cheapest(&loads, &Goal::at_least(Watts::MOST)).unwrap();
    assert!(!plan.proven && plan.watts >= Watts::MOST && adds_up(&loads, &plan));
}

#[test]
fn a_thousand_equal_lamps_are_planned_exactly() {
    let lamp: Vec<_> = [(18, 30), (36, 40), (54, 40), (72, 50)]
        .map(|(tenths, cost)| Choice { watts: Watts::from_tenths(tenths), cost })
        .into();
    let plan = cheapest(&vec![lamp; 1_000], &Goal::at_least(Watts::whole(3_601))).unwrap();
    // 500 lamps give 3,600 W for 25,000. With one more, three of them can stop a step short.
    assert_eq!((plan.proven, plan.cost), (true, 25_020));
}
