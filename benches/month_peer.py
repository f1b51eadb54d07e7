"""A lower bound on the month benchmark's bill: HiGHS knows every price, the sunshine and the base load.

It is an LP relaxation. A load may draw any power up to its full one, and so may the battery in either direction.
The limit binds each slot's average.
"""

import json
import sys
from typing import Any

import highspy


def add_battery(highs: highspy.Highs, battery: dict[str, Any], hours: float, most_given: list[Any]) -> list[Any]:
    """The battery's kW in each slot. Positive is discharge. It starts at its reserve."""
    kw, reserve = battery["watts"] / 1000, battery["kwh"] * battery["reserve"] / 100
    flows, before = [], reserve
    for most in most_given:
        taken, given = highs.addVariable(0, kw), highs.addVariable(0, kw)
        stored = highs.addVariable(reserve, battery["kwh"])
        highs.addConstr(stored == before + hours * battery["efficiency"] / 100 * taken - hours * given)
        highs.addConstr(taken + given <= kw)
        highs.addConstr(given <= most)
        flows.append(given - taken)
        before = stored
    return flows


def least_bill(month: dict[str, Any]) -> float:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    hours = month["minutes"] / 60
    nets = [(base - solar) / 1000 for base, solar in zip(month["base_watts"], month["solar_watts"], strict=True)]
    loads: list[Any] = [0.0] * len(nets)
    for run in month["runs"]:
        draws = {slot: highs.addVariable(0, run["watts"] / 1000) for slot in range(run["after"], run["by"])}
        highs.addConstr(highs.qsum(draws.values()) == run["kwh"] / hours)
        for slot, draw in draws.items():
            loads[slot] = loads[slot] + draw
    flows: list[Any] = [0.0] * len(nets)
    if month["battery"]:
        # No mode discharges into the grid, so it gives at most what the home draws.
        most_given = [max(net, 0.0) + load for net, load in zip(nets, loads, strict=True)]
        flows = add_battery(highs, month["battery"], hours, most_given)
    for net, load, flow, price, pay in zip(nets, loads, flows, month["price"], month["export_price"], strict=True):
        if pay > price:
            sys.exit("an export price is above the import price, so the LP would import and export at once")
        imported = highs.addVariable(0, month["limit_watts"] / 1000, price * hours)
        exported = highs.addVariable(0, highspy.kHighsInf, -pay * hours)
        highs.addConstr(imported - exported == net + load - flow)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        sys.exit(f"HiGHS found no optimum: {highs.getModelStatus()}")
    return float(highs.getObjectiveValue())


json.dump({"bill": least_bill(json.load(sys.stdin))}, sys.stdout)
