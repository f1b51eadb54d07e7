"""Steward as an add-on: its files, and its whole life under a stand-in for the Supervisor."""

import asyncio
import contextlib
import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import yaml
from rig import HERE, STEWARD, until
from supervisor import INGRESS_PEER, PORT, TOKEN, Supervisor

from homes import draws, load, utility_room

ROOT = HERE.parent.parent
ADDON = yaml.safe_load((ROOT / "addon/config.yaml").read_text())


def leaves(table, inner=lambda value: value, prefix=""):
    for key, value in table.items():
        below = inner(value)
        yield from leaves(below, inner, f"{prefix}{key}.") if isinstance(below, dict) else [(prefix + key, value)]


async def case_options_settings_translations_and_versions_agree(rig):
    example = tomllib.loads((ROOT / "config.example.toml").read_text())
    options, schema = dict(leaves(ADDON["options"])), dict(leaves(ADDON["schema"]))
    assert options.items() <= dict(leaves(example)).items()
    assert set(options) == {key for key, kind in schema.items() if not str(kind).endswith("?")}
    for key in schema:
        assert key.split(".")[-1] + " = " in (ROOT / "config.example.toml").read_text(), key
    for path in (ROOT / "addon/translations").iterdir():
        labels = dict(leaves(yaml.safe_load(path.read_text())["configuration"], lambda value: value.get("fields")))
        assert set(labels) == set(schema) and all(set(label) == {"name", "description"} for label in labels.values())
    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
    assert ADDON["version"] == package["version"] and f"## {package['version']}" in (ROOT / "CHANGELOG.md").read_text()
    assert f"version={package['rust-version']}." in (ROOT / "scripts/image-tools").read_text()
    assert not {"hassio_api", "map", "ports", "host_network", "privileged", "full_access"} & set(ADDON)


def environment(rig):
    data = rig.folder / "addon"
    return {
        "SUPERVISOR_TOKEN": TOKEN,
        "HOSTNAME": "local-steward",
        "STEWARD_DATA_DIR": str(data),
        "STEWARD_SUPERVISOR__URL": f"http://127.0.0.1:{PORT}",
        "STEWARD_SUPERVISOR__PEER": INGRESS_PEER,
        "STEWARD_SUPERVISOR__OPTIONS": str(data / "options.json"),
    }


async def start(rig):
    rig.kill_steward()
    rig.steward = rig.spawn("steward.log", rig.binary, "run", env=environment(rig))
    await until(lambda: rig.answers(STEWARD + "/ready"), 20, "the add-on is ready")


async def install(rig, home):
    await rig.move_in(home)
    data = rig.folder / "addon"
    shutil.rmtree(data, ignore_errors=True)
    data.mkdir()
    (data / "options.json").write_text(json.dumps(ADDON["options"] | {"log": "debug"}))
    await start(rig)
    return data


async def api(session, method, path, body=None):
    async with session.request(method, f"{STEWARD}/api/{path}", json=body) as reply:
        return reply.status, await reply.json()


async def case_it_needs_no_settings_and_outlasts_the_proxys_faults(rig):
    supervisor = Supervisor(rig)
    supervisor.faults = ["502", "close", "502"]
    async with supervisor.running() as ingress:
        await install(rig, utility_room(switch_a=load(500, labels=[])))
        assert supervisor.discovered == [{"service": "wyoming", "config": {"uri": "tcp://local-steward:10500"}}]
        assert (await api(rig.http, "GET", "status"))[0] == 403
        assert (await api(ingress, "PUT", "loads/switch.a", {"flexible": True, "watts": 500}))[0] == 200
        assert (await rig.action("reduce_consumption", watts=400))["planned_watts"] == 500
        rig.steward.terminate()
        assert await asyncio.to_thread(rig.steward.wait, 10) == 0
        await draws(rig, 800, 0)

        rig.start_broker()
        supervisor.has_broker = True
        await start(rig)
        await draws(rig, 300)

        async def has_broker():
            items = (await api(ingress, "GET", "checklist"))[1]["items"]
            return any(item["id"] == "broker" and item["mark"] == "done" for item in items)

        await until(has_broker, 10, "the Supervisor's broker is found")
        await rig.action("restore")
        rig.stop_broker()
    assert TOKEN not in rig.log() and "broker-secret" not in rig.log()


async def case_a_backup_of_it_running_stopped_or_killed_brings_its_data_back(rig):
    async def hook(name):
        command = [rig.binary, *ADDON[name].split()[1:]]
        await asyncio.to_thread(subprocess.check_output, command, env=environment(rig))

    async with Supervisor(rig).running() as ingress:
        for state in ("running", "stopped", "killed"):
            data, copy = await install(rig, utility_room(switch_a=load(500, labels=[]))), rig.folder / "backup"
            await api(ingress, "PUT", "loads/switch.a", {"flexible": True, "watts": 500})
            await rig.action("reduce_consumption", watts=400)
            if state == "running":
                await hook("backup_pre")
            else:
                rig.steward.terminate() if state == "stopped" else rig.steward.kill()
                await asyncio.to_thread(rig.steward.wait, 10)
            shutil.copytree(data, copy, ignore=shutil.ignore_patterns(*ADDON["backup_exclude"]))
            if state == "running":
                await hook("backup_post")
                assert not (data / "backup.hold").exists()
            rig.kill_steward()
            shutil.rmtree(data)
            copy.rename(data)
            await start(rig)
            assert (await api(ingress, "GET", "loads?search=switch.a"))[1]["items"][0]["flexible"], state
            await draws(rig, 300)
            await rig.action("restore")
            await draws(rig, 800)


@contextlib.asynccontextmanager
async def small_disk(rig):
    """Mounts 2 MB in a namespace of its own. Gives its path from outside, and a way to start Steward on it."""
    disk = rig.folder / "disk"
    disk.mkdir(exist_ok=True)
    script = 'mount -t tmpfs -o size=2m tmpfs "$0" && touch "$0/filler" && exec sleep 600'
    holder = rig.spawn("disk.log", "unshare", "--mount", "sh", "-c", script, disk)
    outside = Path(f"/proc/{holder.pid}/root{disk}")

    async def is_mounted():
        return (outside / "filler").exists()

    async def start_on_it():
        rig.kill_steward()
        # The log is on the full disk too.
        script = 'STEWARD_DATA_DIR="$0" exec "$1" run --config "$2" 2>>"$0/log"'
        arguments = (disk, Path(rig.binary).absolute(), rig.folder / "steward.toml")
        rig.steward = rig.spawn("steward.log", "nsenter", "-m", "-t", str(holder.pid), "sh", "-c", script, *arguments)
        await until(lambda: rig.answers(STEWARD + "/ready"), 20, "Steward is ready on the small disk")

    try:
        await until(is_mounted, 5, "the disk is mounted")
        yield outside, start_on_it
    finally:
        rig.kill_steward()
        holder.kill()
        holder.wait()


def fill(disk):
    with contextlib.suppress(OSError), open(disk / "filler", "ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    assert shutil.disk_usage(disk).free == 0


async def case_a_restore_on_a_full_disk_is_not_forgotten(rig):
    for stop in ("never", "kill", "terminate"):
        await rig.move_in(utility_room(switch_a=load(500)))
        async with small_disk(rig) as (disk, start_on_it):
            await start_on_it()
            await rig.action("reduce_consumption", watts=400)
            await draws(rig, 300)
            if stop != "never":
                getattr(rig.steward, stop)()
                await asyncio.to_thread(rig.steward.wait, 10)
                # SQLite makes this index anew at a start, and another program may take its space first.
                (disk / "steward.db-shm").unlink()
                (disk / "log").unlink()
                fill(disk)
                await start_on_it()
            fill(disk)
            await rig.action("restore")
            await draws(rig, 800)
            await start_on_it()
            await asyncio.sleep(1)
            assert await rig.watts() == 800, stop
            assert (await rig.action("reduce_consumption", watts=400))["status"] == "rejected", stop
            await draws(rig, 800, 0)
            (disk / "filler").unlink()
            assert (await rig.action("reduce_consumption", watts=400))["status"] == "met", stop
            assert (disk / "steward.db-shm").stat().st_size >= 32 << 10, "other commands can read the database again"
            await rig.action("restore")


async def case_preparing_to_uninstall_leaves_nothing_behind(rig):
    async def own():
        scripts = [name for name in (await rig.ws("get_services"))["script"] if name.startswith("steward")]
        return scripts + list((rig.folder / "config").glob("blueprints/*/steward/*"))

    await rig.move_in(utility_room(switch_a=load(500)))
    await rig.action("reduce_consumption", watts=400)
    assert await api(rig.http, "PUT", "retirement") == (200, {"blueprints_in_use": []})
    await draws(rig, 800, 0)
    rig.kill_steward()
    rig.launch_steward()
    await asyncio.sleep(1)
    assert await own() == [] and await rig.state("automation.steward_safety_net") is None
    await api(rig.http, "DELETE", "retirement")
    await until(lambda: rig.answers(STEWARD + "/ready"), 10, "Steward sets itself up again")
    assert (await rig.action("reduce_consumption", watts=400, preview=True))["status"] == "met"


async def case_the_doctor_says_what_is_missing_until_it_is_mended(rig):
    async def doctor():
        command = [rig.binary, "doctor", "--config", rig.folder / "steward.toml"]
        return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)

    await rig.move_in(utility_room(light_a={}))
    ended = await doctor()
    assert ended.returncode == 1 and "MISSING   A voice assistant uses Steward" in ended.stdout, ended
    unset = (
        "stt_engine",
        "stt_language",
        "tts_engine",
        "tts_language",
        "tts_voice",
        "wake_word_entity",
        "wake_word_id",
    )
    fields = {"name": "Test", "language": "en", "conversation_engine": rig.agent, "conversation_language": "en"}
    await rig.ws("assist_pipeline/pipeline/create", **fields, **dict.fromkeys(unset))
    assert (await doctor()).returncode == 0
    rig.kill_steward()
    shown = (await doctor()).stdout
    assert "MISSING   Steward is running" in shown and "done      A voice assistant uses Steward" in shown, shown
