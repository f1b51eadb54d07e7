"""Solves the planner benchmark's problems with HiGHS. Only the solving is timed, not building the model."""

import json
import sys
import time
from typing import Any

import highspy
import numpy as np


def solve(problem: dict[str, Any]) -> tuple[int | None, float]:
    choices = np.array([choice for load in problem["loads"] for choice in load], dtype=np.float64)
    count = len(choices)
    columns = np.arange(count, dtype=np.int32)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("mip_feasibility_tolerance", 1e-9)
    highs.addVars(count, np.zeros(count), np.ones(count))
    highs.changeColsCost(count, columns, choices[:, 1].copy())
    highs.changeColsIntegrality(count, columns, np.ones(count, dtype=np.uint8))
    most = highspy.kHighsInf if problem["most"] is None else problem["most"]
    highs.addRow(problem["least"], most, count, columns, choices[:, 0].copy())
    start = 0
    for load in problem["loads"]:
        if len(load) > 1:
            highs.addRow(0, 1, len(load), columns[start : start + len(load)], np.ones(len(load)))
        start += len(load)
    began = time.perf_counter()
    highs.run()
    seconds = time.perf_counter() - began
    solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return round(highs.getObjectiveValue()) if solved else None, seconds


json.dump([solve(problem) for problem in json.load(sys.stdin)], sys.stdout)
