//! A plan's problem as PDDL 2.1, for an outside planner or validator.

use super::loads::{Level, Load};
use super::plan::Plan;

const DOMAIN: &str = "\
; Each load may be moved once, to one of its levels. Watts are in tenths, as in the CIPA paper.
(define (domain steward)
  (:requirements :strips :typing :numeric-fluents)
  (:types load level)
  (:predicates (unmoved ?load - load) (offers ?load - load ?level - level))
  (:functions (watts ?level - level) (discomfort ?level - level) (shifted) (total-cost))
  (:action move
    :parameters (?load - load ?level - level)
    :precondition (and (unmoved ?load) (offers ?load ?level))
    :effect (and (not (unmoved ?load))
                 (increase (shifted) (watts ?level))
                 (increase (total-cost) (discomfort ?level)))))
";

fn load_name(load: &Load) -> String {
    format!("{}-{}", load.id.domain(), load.id.object())
}

fn level_name(load: &Load, level: &Level) -> String {
    let index = load.levels.iter().position(|other| other.index == level.index).unwrap_or_default();
    format!("{}-level{index}-at{:.0}", load_name(load), level.level)
}

/// File names and contents. Where the request is out of reach, the goal is the watts that the plan does reach.
pub fn files(plan: &Plan) -> [(&'static str, String); 3] {
    let (mut objects, mut facts) = (String::new(), String::new());
    for load in plan.loads.iter().filter(|load| !load.levels.is_empty()) {
        let name = load_name(load);
        objects += &format!("\n    {name} - load");
        facts += &format!("\n    (unmoved {name})");
        for level in &load.levels {
            let (to, watts, cost) = (level_name(load, level), level.watts.tenths(), level.cost);
            objects += &format!("\n    {to} - level");
            facts += &format!("\n    (offers {name} {to}) (= (watts {to}) {watts}) (= (discomfort {to}) {cost})");
        }
    }
    let (least, most) =
        if plan.is_met() { (plan.goal.least, plan.goal.most) } else { (plan.watts(), Some(plan.watts())) };
    let least = least.tenths().max(0);
    let most = most.map(|most| format!(" (<= (shifted) {})", most.tenths())).unwrap_or_default();
    let problem = format!(
        "(define (problem request)\n  (:domain steward)\n  (:objects{objects})\n  (:init\n    (= (shifted) 0) (= (total-cost) 0){facts})\n  \
         (:goal (and (>= (shifted) {least}){most}))\n  (:metric minimize (total-cost)))\n"
    );
    let steps = plan.chosen().map(|(load, level)| format!("(move {} {})\n", load_name(load), level_name(load, level)));
    [("domain.pddl", DOMAIN.into()), ("problem.pddl", problem), ("plan.txt", steps.collect())]
}
