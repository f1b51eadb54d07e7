"""The safety net works, or says that it doesn't: unusual YAML, a lost database and a second Steward."""

import asyncio
import contextlib
import shutil

from rig import CONFIGURATION, STEWARD, until

from homes import draws, load, utility_room

NO_DELAY = "[events]\nsafety_net_delay = 0"
SECOND = "http://127.0.0.1:8098"


async def lacks(rig, item, at=STEWARD):
    items = (await rig.api("GET", "checklist", at=at))["items"]
    return any((found["id"], found["mark"]) == (item, "missing") for found in items)


@contextlib.asynccontextmanager
async def rewritten(rig, files):
    """Changes files of Home Assistant's configuration for a while."""

    async def write(texts):
        for name, text in texts.items():
            (config / name).write_text(text)
        await rig.call("automation.reload")
        await rig.call("script.reload")

    config = rig.folder / "config"
    before = {name: (config / name).read_text() for name in files}
    try:
        await write(files)
        yield
    finally:
        rig.kill_steward()
        await write(before)


async def sheds_and_says_that_it_has_no_net(rig):
    async def notified():
        return any("safety net" in note["message"].lower() for note in await rig.ws("persistent_notification/get"))

    rig.kill_steward()
    await rig.call("persistent_notification.dismiss_all")
    await rig.start_steward()
    await rig.action("reduce_consumption", watts=500)
    await draws(rig, 300, 15)
    await until(notified, 15, "a notification says that there is no safety net")
    assert await lacks(rig, "safety-net")
    assert any("ERROR" in line and "safety net" in line for line in rig.log().splitlines())
    await rig.action("restore")
    await draws(rig, 800)


async def case_with_split_yaml_the_net_is_never_loaded(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    (rig.folder / "config/automations").mkdir(exist_ok=True)
    split = CONFIGURATION.replace("!include automations.yaml", "!include_dir_merge_list automations")
    async with rewritten(rig, {"configuration.yaml": split}):
        await sheds_and_says_that_it_has_no_net(rig)


async def case_with_a_secret_the_net_cannot_be_saved_and_the_actions_still_work(rig):
    await rig.move_in(utility_room(switch_a=load(500)))
    config = rig.folder / "config"
    (config / "secrets.yaml").write_text("name: Mine")
    files = {
        "automations.yaml": "- {id: mine, alias: !secret name, triggers: [], actions: []}",
        "scripts.yaml": (config / "scripts.yaml").read_text() + "mine: {alias: !secret name, sequence: []}",
    }
    async with rewritten(rig, files):
        await sheds_and_says_that_it_has_no_net(rig)
        assert {name: (config / name).read_text() for name in files} == files


async def case_after_a_lost_database_the_old_net_puts_its_load_back(rig):
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)), NO_DELAY)
    await rig.action("reduce_consumption", watts=500, duration=10)
    rig.kill_steward()
    shutil.rmtree(rig.folder / "data")
    await rig.start_steward()
    await rig.action("reduce_consumption", watts=600)
    await draws(rig, 300, 0)
    await draws(rig, 800, 35)
    await rig.action("restore")
    await draws(rig, 1400)


async def case_a_second_steward_is_noticed_and_leaves_the_firsts_net_alone(rig):
    await rig.move_in(utility_room(switch_a=load(500), switch_b=load(600)), NO_DELAY)
    await rig.action("reduce_consumption", watts=500)
    (first_net,) = rig.nets()
    settings = (rig.folder / "steward.toml").read_text()
    for own, other in ((":8099", ":8098"), (":10500", ":10501"), ('/data"', '/second"')):
        settings = settings.replace(own, other)
    (path := rig.folder / "second.toml").write_text(settings)
    second = rig.spawn("second.log", rig.binary, "run", "--config", path)
    try:
        await until(lambda: rig.answers(SECOND + "/ready"), 20, "the second Steward is ready")
        await until(lambda: lacks(rig, "alone", SECOND), 10, "the second Steward notices the first")
        await rig.api("POST", "events", {"watts": 600}, SECOND)
        assert (await rig.watts(), len(rig.nets())) == (300, 2)
        second.terminate()
        await asyncio.to_thread(second.wait, 10)
        assert (await rig.watts(), rig.nets()) == (900, [first_net])
    finally:
        second.kill()
        second.wait()
    await rig.action("restore")
    await draws(rig, 1400)
