"""The JSON API against its own description, and with bad input."""

import json
import re
import socket
import time

import jsonschema
import openapi_spec_validator
from conftest import LABS, ROOT

BODIES = {
    "messages": {"text": "which lights are on?"},
    "plans": {"watts": 100},
    "events": {"watts": 100, "duration": "00:10:00", "tag": "utility"},
    "limit": {"watts": 4000, "window": 15, "tag": "tariff"},
    "runs": {"load": "light.playroom", "duration": "0:30", "by": "7:00", "daily": True},
    "surplus": {"leave": 100},
    "loads/light.hall": {"watts": 60, "min_off": 5},
    "sensors": {"meter": "sensor.home_power"},
    "taught": {"said": "lumos", "means": "turn on the hall light"},
    "mode": {"mode": "trial"},
    "wishes": {"room": "hall", "intents": ["increase brightness"]},
    "preferences": {"coolest": 19, "warmest": 24, "brightness": 40},
    "artifacts/light.hall/set": {"level": 40},
    "signifiers.ttl": """
        @prefix c: <https://aimas.cs.pub.ro/ont/cashmere#> .
        [] a c:Signifier ; c:signifies </api/artifacts/light.hall/set> ; c:recommendsContext [] ;
            c:hasIntentionDescription [
                c:hasStructuredDescription '{"intent": "increase brightness", "payload": {"level": 90}}' ] .
    """,
}
PLACES = {
    "{shelf}": "events",
    "{entity_id}": "light.hall",
    "{room}": "hall",
    "properties/{name}": "properties/level",
    "communities/{name}": "communities/labs",
}


def closed(schema):
    """The schema, forbidding every field that it doesn't name, so that a new field can't go undescribed."""
    if isinstance(schema, list):
        return [closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    is_open = "properties" in schema and "additionalProperties" not in schema
    return {key: closed(part) for key, part in schema.items()} | ({"unevaluatedProperties": False} if is_open else {})


def test_every_route_is_described_and_answers_as_described(start):
    demo = start(**LABS)
    described = demo.api("GET", "openapi.json")[1]
    openapi_spec_validator.validate(described)
    source = "".join(path.read_text() for path in (ROOT / "src/adapters/http").glob("*.rs"))
    assert set(re.findall(r'route\(\s*"(/api/[^"]+)"', source)) == set(described["paths"])

    def check(value, content):
        jsonschema.validate(value, closed(content["schema"] | {"components": described["components"]}))

    demo.send("POST", "/api/signifiers.ttl", BODIES["signifiers.ttl"], Content_Type="text/turtle")
    demo.api("PUT", "limit", BODIES["limit"])
    demo.api("POST", "events", {"watts": 100, "start": time.time() + 3600})
    places = PLACES | {"{id}": str(demo.api("GET", "signifiers")[1]["items"][0]["id"])}

    def after_saying(text, route, key):
        demo.api("POST", "messages", {"text": text})
        return demo.api("GET", route)[1][key][0]["id"]

    makers = {
        "/api/claims/{id}": lambda: demo.api("POST", "events", BODIES["events"])[1]["id"],
        "/api/later/{id}": lambda: (
            demo.api("PUT", "mode", {"mode": "active"})
            and after_saying("turn off the hall light in an hour", "status", "later")
        ),
        "/api/missed/{id}": lambda: after_saying("abracadabra", "history/missed", "items"),
        "/api/taught/{id}": lambda: demo.api("POST", "taught", BODIES["taught"])[1]["items"][0]["id"],
    }
    for path, operations in described["paths"].items():
        if path in makers:
            path = path.replace("{id}", str(makers[path]()))
        for place, value in places.items():
            path = path.replace(place, value)
        for method, operation in operations.items():
            body, headers = None, {}
            for media, content in operation.get("requestBody", {}).get("content", {}).items():
                check(body := BODIES[path.removeprefix("/api/")], content)
                body, headers = json.dumps(body) if media.endswith("json") else body, {"Content_Type": media}
            status, headers, answer = demo.send(method.upper(), path, body, **headers)
            assert status == 200, (method, path, answer)
            media = headers.get_content_type()
            answer = json.loads(answer) if media.endswith("json") else answer.decode()
            check(answer, operation["responses"]["200"]["content"][media])


def test_bad_input_gets_one_form_of_error_and_leaves_the_event_alone(demo):
    before, as_json = demo.api("GET", "status")[1]["event"]["steps"], {"Content_Type": "application/json"}
    for status, method, path, body, headers in (
        (400, "POST", "events", '{"watts": -1}', as_json),
        (400, "POST", "events", '{"wats": 5}', as_json),
        (400, "POST", "events", '{"watts":' + "[" * 9000, as_json),
        (400, "PUT", "limit", json.dumps({"watts": 5, "tag": "x" * 256}), as_json),
        (400, "DELETE", "limit?tga=mine", None, {}),
        (400, "DELETE", "events/scheduled?id=first", None, {}),
        (404, "DELETE", "claims/first", None, {}),
        (400, "PUT", "loads/light.hall", '{"priority": 101}', as_json),
        (400, "PUT", "sensors", '{"meter": "light.hall"}', as_json),
        (400, "GET", "history/events?limit=5000", None, {}),
        (400, "POST", "wishes", '{"room": "hall", "intents": ["increase happiness"]}', as_json),
        (400, "POST", "wishes", '{"room": "hall", "intents": []}', as_json),
        (400, "PUT", "preferences", '{"coolest": 25, "warmest": 20}', as_json),
        (400, "POST", "artifacts/light.hall/set", '{"level": 101}', as_json),
        (400, "POST", "artifacts/light.hall/set", '{"locked": false}', as_json),
        (404, "DELETE", "signifiers/first", None, {}),
        (403, "DELETE", "events/current", None, {"Origin": "http://other.example"}),
        (403, "DELETE", "events/current", None, {"Host": "rebound.example"}),
        (404, "PUT", "loads/light.nowhere", "{}", as_json),
        (404, "GET", "history/secrets", None, {}),
        (404, "GET", "workspaces/nowhere", None, {}),
        (404, "GET", "artifacts/light.hall/properties/locked", None, {}),
        (404, "DELETE", "signifiers/7", None, {}),
        (404, "DELETE", "communities/nobody", None, {}),
        (404, "GET", "nothing", None, {}),
        (405, "GET", "events/current", None, {}),
        (413, "POST", "messages", " " * 70_000, as_json),
        (415, "POST", "events", '{"watts": 5}', {"Content_Type": "text/plain"}),
    ):
        got, _, answer = demo.send(method, f"/api/{path}", body, **headers)
        assert (got, set(json.loads(answer)["error"])) == (status, {"code", "message"}), (path, answer)
    assert demo.api("GET", "status")[1]["event"]["steps"] == before


def test_a_tag_or_an_id_ends_only_its_own_claims(demo):
    def tags(kind):
        return [claim["tag"] for claim in demo.api("GET", "status")[1][kind]]

    long = "ä" * 255
    for watts, tag in ((100, "a&b"), (200, long)):
        demo.api("POST", "events", {"watts": watts, "tag": tag})
        limit = demo.api("PUT", "limit", {"watts": 5000 + watts, "tag": tag})[1]
    assert (tags("events"), tags("limits")) == ([None, long, "a&b"], ["a&b", long])
    demo.api("DELETE", "events/scheduled?tag=a%26b")
    assert (tags("events"), tags("limits")) == ([None, long], ["a&b", long])
    demo.api("DELETE", "limit?tag=a%26b")
    assert tags("limits") == [long]
    demo.api("DELETE", f"claims/{limit['id']}")
    assert (tags("events"), tags("limits")) == ([None, long], [])


def test_a_flood_is_refused_and_the_probes_still_answer(demo):
    with socket.create_connection(("127.0.0.1", demo.port), timeout=30) as line:
        request = b"GET /api/meter HTTP/1.1\r\nHost: localhost\r\n%s\r\n"
        line.sendall(request % b"" * 1500 + request % b"Connection: close\r\n")
        assert b"429 Too Many" in line.makefile("rb").read()
    assert demo.send("GET", "/health")[0] == 200


def test_a_wish_can_name_a_room_called_snug(start, tmp_path):
    home = {"areas": {"snug": {"name": "Snug"}}, "entities": {"light.sconce": {"name": "Sconce", "area": "snug"}}}
    (path := tmp_path / "home.json").write_text(json.dumps(home))
    answer = start("--home", path).api("POST", "messages", {"text": "it's dark in the snug"})[1]
    assert answer["text"] == "Shall I set Sconce to 80 percent?"


def test_history_comes_in_pages(demo):
    for number in range(3):
        demo.api("POST", "messages", {"text": f"gibberish {number}"})
    first = demo.api("GET", "history/misses?limit=2")[1]
    second = demo.api("GET", f"history/misses?limit=2&before={first['before']}")[1]
    assert [item["text"][-1] for item in first["items"] + second["items"]] == ["2", "1", "0"] and second[
        "before"
    ] is None
