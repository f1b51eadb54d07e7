"""The images, run by buildah under the stand-in for the Supervisor. `scripts/check-image` names them in IMAGES."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import ssl
import subprocess
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from cases_addon import ADDON, api
from rig import STEWARD, Rig, until
from supervisor import INGRESS_PEER, PORT, TOKEN, Supervisor

from homes import draws, load, utility_room

ARCHIVES = [Path(path) for path in os.environ.get("IMAGES", "").split(":") if path]
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
ADDON_ENVIRONMENT = {
    "SUPERVISOR_TOKEN": TOKEN,
    "HOSTNAME": "local-steward",
    "STEWARD_SUPERVISOR__URL": f"http://supervisor:{PORT}",
    "STEWARD_SUPERVISOR__PEER": INGRESS_PEER,
}


class Container:
    """Shares the tests' network. Its hosts file knows `supervisor`, and its name server is on loopback."""

    def __init__(self, folder: Path, archive: Path) -> None:
        self.folder, self.data = folder, folder / "data"
        self.data.mkdir(parents=True)
        (folder / "hosts").write_text("127.0.0.1 localhost supervisor\n")
        self.buildah = ["buildah", f"--root={folder}/root", f"--runroot={folder}/run", "--storage-driver=vfs"]
        self.name = self.ask("from", "--log-level=error", "--quiet", "--dns=127.0.0.1", f"docker-archive:{archive}")
        image = json.loads(self.ask("inspect", self.name))["Docker"]
        self.config, self.is_arm = image["config"], image["architecture"] == "arm64"
        self.mounts = {"/data": self.data, "/etc/hosts": folder / "hosts"}
        if self.is_arm:
            self.mounts["/qemu"] = Path(shutil.which("qemu-aarch64-static") or "qemu-aarch64-static")

    def ask(self, *arguments: str) -> str:
        return subprocess.check_output([*self.buildah, *arguments], text=True).strip()

    def command(self, words: list[str], environment: dict[str, str]) -> list[str]:
        if self.is_arm:
            words = ["/qemu", f"/usr/local/bin/{words[0]}", *words[1:]]
        options = [f"--volume={outside}:{inside}" for inside, outside in self.mounts.items()]
        options += [f"--env={name}={value}" for name, value in environment.items()]
        return [*self.buildah, "run", "--isolation=chroot", *options, self.name, "--", *words]

    async def run(self, words: list[str], environment: dict[str, str]) -> tuple[int, str]:
        command = self.command(words, environment)
        ended = await asyncio.to_thread(subprocess.run, command, input="", capture_output=True, text=True, timeout=120)
        return ended.returncode, ended.stdout + ended.stderr


def innermost(pid: int) -> int:
    """The last in a process's line of children."""
    children = [child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]
    return innermost(int(children[0])) if children else pid


class NameServer(asyncio.DatagramProtocol):
    """Gives 127.0.0.1 for every name, and no other kind of record."""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def datagram_received(self, query: bytes, sender: Any) -> None:
        question = query[12 : query.index(0, 12) + 5]
        is_address = question[-4:-2] == b"\0\1"
        header = query[:2] + bytes([0x81, 0x80, 0, 1, 0, is_address, 0, 0, 0, 0])
        answer = bytes([0xC0, 12, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1])
        self.transport.sendto(header + question + answer * is_address, sender)


@contextlib.asynccontextmanager
async def name_server() -> AsyncIterator[None]:
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(NameServer, ("127.0.0.1", 53))
    with contextlib.closing(transport):
        yield


async def runs_the_demo(rig: Rig, container: Container) -> None:
    labels = container.config["Labels"]
    assert labels["io.hass.version"] == ADDON["version"]
    assert labels["io.hass.arch"] == ("aarch64" if container.is_arm else "amd64")
    code, shown = await container.run(["steward", "demo", "restore"], {})
    assert code == 0 and "1500 W after" in shown, shown


async def lives_as_an_addon(rig: Rig, container: Container) -> None:
    kind, *health = container.config["Healthcheck"]["Test"]
    assert kind == "CMD", "the image has no shell"

    async def succeeds(words: list[str]) -> None:
        code, shown = await container.run(words, ADDON_ENVIRONMENT)
        assert code == 0, shown

    async def start() -> None:
        rig.steward = rig.spawn("steward.log", *container.command(container.config["Cmd"], ADDON_ENVIRONMENT))
        await until(lambda: rig.answers(STEWARD + "/ready"), 60, "the image is ready")

    async def stop() -> None:
        assert rig.steward
        # Buildah would turn the signal into SIGKILL.
        os.kill(innermost(rig.steward.pid), signal.SIGTERM)
        assert await asyncio.to_thread(rig.steward.wait, ADDON["timeout"]) == 0

    await rig.move_in(utility_room(switch_a=load(500, labels=[])))
    rig.kill_steward()
    (container.data / "options.json").write_text(json.dumps(ADDON["options"]))
    supervisor = Supervisor(rig)
    supervisor.has_broker, supervisor.broker_host = True, "core-mosquitto"
    rig.start_broker()
    async with supervisor.running() as ingress, name_server():

        async def has_broker() -> bool:
            items = (await api(ingress, "GET", "checklist"))[1]["items"]
            return any(item["id"] == "broker" and item["mark"] == "done" for item in items)

        code, shown = await container.run(health, ADDON_ENVIRONMENT)
        assert code == 1 and "does not answer" in shown, shown
        await start()
        await succeeds(health)
        assert supervisor.discovered == [{"service": "wyoming", "config": {"uri": "tcp://local-steward:10500"}}]
        await until(has_broker, 20, "the broker's name is resolved")
        await api(ingress, "PUT", "loads/switch.a", {"flexible": True, "watts": 500})
        await rig.action("reduce_consumption", watts=400)
        await draws(rig, 300)

        hold, copy = container.data / "backup.hold", container.folder / "backup"
        await succeeds(ADDON["backup_pre"].split())
        assert hold.exists()
        shutil.copytree(container.data, copy, ignore=shutil.ignore_patterns(*ADDON["backup_exclude"]))
        await succeeds(ADDON["backup_post"].split())
        assert not hold.exists()
        await stop()
        await draws(rig, 800, 0)

        shutil.rmtree(container.data)
        copy.rename(container.data)
        await start()
        assert (await api(ingress, "GET", "loads?search=switch.a"))[1]["items"][0]["flexible"]
        await rig.action("restore")
        await stop()
    rig.stop_broker()


async def trusts_only_its_certificates(rig: Rig, container: Container) -> None:
    key, certificate = container.folder / "key.pem", container.folder / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    options = ["-addext", "basicConstraints=CA:FALSE", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    heard: list[bytes] = []

    async def listen(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        heard.append(await reader.readline())
        writer.close()

    async with await asyncio.start_server(listen, "127.0.0.1", 0, ssl=context) as server:
        url = f"https://localhost:{server.sockets[0].getsockname()[1]}"
        environment = {"STEWARD_HOME_ASSISTANT__URL": url, "STEWARD_HOME_ASSISTANT__TOKEN": "x"}
        _, shown = await container.run(["steward", "plan", "100"], environment)
        assert "UnknownIssuer" in shown and not heard, shown
        container.mounts[BUNDLE] = certificate
        _, shown = await container.run(["steward", "plan", "100"], environment)
        assert heard and heard[0].startswith(b"GET /api/websocket"), shown


def case(check: Any, archive: Path) -> Any:
    async def run(rig: Rig) -> None:
        folder = rig.folder / "container"
        shutil.rmtree(folder, ignore_errors=True)
        await check(rig, Container(folder, archive))

    return run


for archive in ARCHIVES:
    for check in (runs_the_demo, lives_as_an_addon, trusts_only_its_certificates):
        globals()[f"case_{archive.parent.name}_{check.__name__}"] = case(check, archive)
