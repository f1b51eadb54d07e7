"""On small random homes: unified-planning accepts Steward's plan, and ENHSP finds none cheaper."""

import json
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from unified_planning.engines import PlanGenerationResultStatus, ValidationResultStatus
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import OneshotPlanner, PlanValidator, get_environment

REQUESTS = [[], ["--tolerance", "3"], ["--increase"]]


def small_home(rng: random.Random) -> dict[str, Any]:
    entities: dict[str, Any] = {"sensor.meter": {"meters": "home"}}
    areas: dict[str, Any] = {room: {} for room in ("kitchen", "hall")}
    for room in areas:
        common = {"area": room, "settings": {"flexible": True, "absorbs": True}}
        on = {"state": "on", **common}
        presence = {"area": room, "device_class": "occupancy", "state": rng.choice(["on", "off"])}
        entities[f"binary_sensor.{room}"] = presence
        entities[f"light.{room}"] = {**on, "brightness": rng.randint(30, 230), "watts": rng.randint(200, 1500) / 10}
        entities[f"fan.{room}"] = {**on, "percentage": rng.choice([33, 66]), "speeds": 3, "watts": rng.randint(10, 90)}
        entities[f"switch.{room}"] = {**common, "state": rng.choice(["on", "off"]), "watts": rng.randint(40, 300)}
    return {"base_watts": 300, "areas": areas, "entities": entities}


def check(steward: str, seed: int, folder: Path) -> bool:
    rng = random.Random(seed)
    (folder / "home.json").write_text(json.dumps(small_home(rng)))
    request = [str(rng.randint(30, 200)), *REQUESTS[seed % len(REQUESTS)]]
    command = [steward, "plan", *request, "--home", str(folder / "home.json"), "--json", "--pddl", str(folder)]
    ours = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    reader = PDDLReader()
    problem = reader.parse_problem(str(folder / "domain.pddl"), str(folder / "problem.pddl"))

    def cost_of(plan: Any) -> int | None:
        with PlanValidator(name="sequential_plan_validator") as validator:
            result = validator.validate(problem, plan)
        if result.status != ValidationResultStatus.VALID:
            return None
        return int(next(iter(result.metric_evaluations.values())))

    validated = cost_of(reader.parse_plan(problem, str(folder / "plan.txt")))
    with OneshotPlanner(name="enhsp-opt") as planner:
        found = planner.solve(problem, timeout=120)
    optimum = cost_of(found.plan) if found.status == PlanGenerationResultStatus.SOLVED_OPTIMALLY else None
    print(f"{' '.join(request):20} {ours['status']:8} ours {ours['cost']}, validator {validated}, ENHSP {optimum}")
    return bool(ours["cost"] == validated == optimum)


def main() -> int:
    get_environment().credits_stream = None
    # The library doubts any metric that is a fluent. ENHSP reads it, and says when its plan is optimal.
    warnings.filterwarnings("ignore", "We cannot establish")
    homes = int(sys.argv[2]) if len(sys.argv) > 2 else 30
    with tempfile.TemporaryDirectory() as folder:
        passed = sum(check(sys.argv[1], seed, Path(folder)) for seed in range(homes))
    print(f"{passed} passed, {homes - passed} failed")
    return int(passed < homes)


sys.exit(main())
