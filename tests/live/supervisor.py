"""A stand-in for the Supervisor on loopback. It proxies to the real Home Assistant, with the real one's habits."""

import asyncio
import contextlib

import aiohttp
from aiohttp import web
from rig import HA

PORT, TOKEN, INGRESS_PEER = 8200, "supervisor-secret", "127.0.0.2"


class Supervisor:
    def __init__(self, rig):
        self.rig, self.discovered = rig, []
        # "502" refuses the upgrade, and "close" hangs up after `auth_ok`.
        self.faults, self.has_broker, self.broker_host = [], False, "127.0.0.1"

    async def websocket(self, request):
        fault = self.faults.pop(0) if self.faults else None
        if fault == "502":
            raise web.HTTPBadGateway
        client = web.WebSocketResponse()
        await client.prepare(request)
        await client.send_json({"type": "auth_required"})
        assert (await client.receive_json())["access_token"] == TOKEN
        await client.send_json({"type": "auth_ok"})
        if fault == "close":
            return client
        async with self.rig.http.ws_connect(HA + "/api/websocket", max_msg_size=0) as core:
            await core.receive_json()
            await core.send_json({"type": "auth", "access_token": self.rig.token})
            await core.receive_json()

            async def copy(source, to):
                with contextlib.suppress(ConnectionError):
                    async for message in source:
                        await to.send_str(message.data)
                await to.close()

            await asyncio.gather(copy(client, core), copy(core, client))
        return client

    async def rest(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise web.HTTPUnauthorized
        if request.path == "/discovery":
            self.discovered.append(await request.json())
            return web.json_response({"result": "ok", "data": {"uuid": "1"}})
        if request.path == "/services/mqtt":
            broker = {
                "host": self.broker_host,
                "port": 1883,
                "ssl": False,
                "username": "addons",
                "password": "broker-secret",
            }
            if self.has_broker:
                return web.json_response({"result": "ok", "data": broker})
            return web.json_response({"result": "error", "message": "Service not enabled"}, status=400)
        url, headers = HA + request.path.removeprefix("/core"), {"Authorization": f"Bearer {self.rig.token}"}
        async with self.rig.http.request(request.method, url, data=await request.read(), headers=headers) as reply:
            return web.Response(status=reply.status, body=await reply.read(), content_type=reply.content_type)

    @contextlib.asynccontextmanager
    async def running(self):
        app = web.Application()
        app.add_routes([web.get("/core/websocket", self.websocket), web.route("*", "/{path:.*}", self.rest)])
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", PORT).start()
        try:
            async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(local_addr=(INGRESS_PEER, 0))) as ingress:
                yield ingress
        finally:
            self.rig.kill_steward()
            await runner.cleanup()
