"""Runs every `case_` function of the `cases_` modules in one Home Assistant. Started by `run`."""

import asyncio
import importlib
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

import aiohttp
from flood import flood
from measure import measure
from panel import panel
from rig import HERE, Rig

TASKS = {"--measure": measure, "--flood": flood, "--panel": panel}


def cases(wanted):
    for path in sorted(HERE.glob("cases_*.py")):
        for name, case in list(vars(importlib.import_module(path.stem)).items()):
            title = f"{path.stem.removeprefix('cases_')}: {name.removeprefix('case_')}"
            if name.startswith("case_") and (not wanted or any(part in title for part in wanted)):
                yield title, case


async def run_cases(rig, wanted):
    passed = failed = 0
    for title, case in cases(wanted):
        began = time.monotonic()
        try:
            await case(rig)
            passed += 1
            print(f"ok      {title} ({time.monotonic() - began:.1f} s)", flush=True)
        except Exception:  # noqa: BLE001
            failed += 1
            print(f"FAILED  {title}\n{traceback.format_exc(limit=-3)}{rig.log()[-1500:]}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


async def main():
    binary, *wanted = sys.argv[1:]
    folder = Path(tempfile.mkdtemp(prefix="steward-live-"))
    async with aiohttp.ClientSession() as http:
        rig = Rig(http, folder, binary)
        try:
            await rig.start_home_assistant()
            task = TASKS.get(" ".join(wanted))
            return await (task(rig) if task else run_cases(rig, wanted))
        finally:
            rig.stop()
            shutil.rmtree(folder, ignore_errors=True)


sys.exit(asyncio.run(main()))
