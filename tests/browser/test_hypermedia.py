"""The hypermedia environment, judged by outside tools: rdflib, pyshacl and the W3C's schema."""

import json
import os
import random
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import pyshacl
import pytest
from conftest import HOSTILE, ROOT
from rdflib import RDF, SH, Graph, Namespace

HMAS, CASHMERE = Namespace("https://purl.org/hmas/"), Namespace("https://aimas.cs.pub.ro/ont/cashmere#")
PREFIXES = f"@prefix c: <{CASHMERE}> .\n@prefix sh: <{SH}> .\n@prefix own: <urn:steward:> .\n"
CONSTRAINTS = ["minInclusive", "minExclusive", "maxInclusive", "maxExclusive", "hasValue"]
# Readings and thresholds come from the same few values, so that they often meet at the edge.
VALUES = {
    "illuminance": [0, 20, 99.5, 100, 400],
    "outdoor_illuminance": [2, 1000, 40_000],
    "temperature": [-3, 20.1, 21, 26],
    "humidity": [30, 55.5, 70],
    **dict.fromkeys(["daylight", "lamps", "thermostats", "fans"], (0, 1)),
}
UNITS = {"illuminance": "lx", "temperature": "°C", "humidity": "%"}
ROOMS = ["den", "hall", "study"]


def follow(demo, url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    assert parts.netloc == f"127.0.0.1:{demo.port}", url
    return demo.send(method, parts.path, body, **headers)


def fetch(demo, url, media, **headers):
    status, headers, answer = follow(demo, url, **headers)
    assert (status, headers.get_content_type()) == (200, media), (url, answer)
    return Graph().parse(data=answer, format="turtle") if media == "text/turtle" else json.loads(answer)


def walk(demo, **headers):
    """All that the platform and its workspaces say, reached by links alone."""
    graph = fetch(demo, f"http://127.0.0.1:{demo.port}/api/platform", "text/turtle", **headers)
    for workspace in list(graph.subjects(RDF.type, HMAS.Workspace)):
        graph += fetch(demo, workspace, "text/turtle", **headers)
    return graph


def things(demo, **headers):
    artifacts = walk(demo, **headers).subjects(RDF.type, HMAS.Artifact)
    return {url.split("/")[-1]: fetch(demo, url, "application/td+json", **headers) for url in artifacts}


def validate(thing):
    jsonschema.Draft7Validator(json.loads(Path(os.environ["TD_SCHEMA"]).read_text())).validate(thing)


def take(demo, turtle):
    status, _, answer = demo.send("POST", "/api/signifiers.ttl", turtle, Content_Type="text/turtle")
    return status, json.loads(answer)


def export(demo):
    return demo.send("GET", "/api/signifiers.ttl")[2]


def listed(demo):
    answer = demo.api("GET", "signifiers?limit=100")[1]
    assert answer["total"] == len(answer["items"])
    return answer["items"]


def signifier(entity, level, *contexts):
    """One line of Turtle. A context is a list of conditions: target, path, constraint and threshold."""
    shape = "c:hasShaclCondition [ sh:targetNode </api/{}> ; sh:property [ sh:path own:{} ; sh:{} {} ] ]"
    holders = ", ".join(f"[ {' ; '.join(shape.format(*own) for own in context)} ]" for context in contexts or [[]])
    description = json.dumps({"intent": "increase brightness", "payload": {"level": level}})
    return (
        f"[] a c:Signifier ; c:signifies </api/artifacts/{entity}/set> ; c:recommendsContext {holders} ; "
        f"c:hasIntentionDescription [ c:hasStructuredDescription '{description}' ] .\n"
    )


def generated_home(draw):
    def sensor(kind, values, **more):
        state = {"state": draw.choice(values), "available": draw.random() > 0.1, "exposed": draw.random() > 0.1}
        return {"device_class": kind, "unit": UNITS[kind]} | state | more

    entities = {"sensor.outdoor_illuminance": sensor("illuminance", VALUES["outdoor_illuminance"])}
    for room in ROOMS:
        for kind, on in (("light", "on"), ("fan", "on"), ("climate", "heat")):
            entities[f"{kind}.{room}"] = {"area": room, "state": draw.choice([on, "off"])}
        for kind in draw.sample(list(UNITS), 2):
            entities[f"sensor.{room}_{kind}"] = sensor(kind, VALUES[kind], area=room)
    return {
        "areas": {room: {"name": room.title()} for room in ROOMS},
        "entities": {id: {"name": id.split(".")[1].replace("_", " ").title()} | own for id, own in entities.items()},
    }


def generated_signifiers(draw, count):
    def condition(room):
        fact = draw.choice(list(VALUES))
        subject = (f"workspaces/{room}", fact)
        if fact in UNITS and draw.random() < 0.5:
            subject = (f"artifacts/sensor.{draw.choice(ROOMS)}_{fact}", "reading")
        return *subject, draw.choice(CONSTRAINTS), draw.choice(VALUES[fact])

    def contexts(room):
        return [[condition(room) for _ in range(draw.randint(1, 2))] for _ in range(draw.randint(1, 2))]

    rooms = enumerate(draw.choices(ROOMS, k=count), 1)
    return PREFIXES + "".join(signifier(f"light.{room}", level, *contexts(room)) for level, room in rooms)


@pytest.fixture
def start_in(start, tmp_path):
    def start_in(home):
        (path := tmp_path / "home.json").write_text(json.dumps(home))
        return start("--home", path)

    return start_in


def test_the_root_leads_to_a_valid_description_of_each_exposed_entity_and_no_other(start_in):
    home = json.loads((ROOT / "tests/homes/nine-rooms.json").read_text())
    home["entities"] |= {
        "switch.hidden": {"name": "Hidden", "area": "hall", "exposed": False},
        "switch.odd": {"name": f'{HOSTILE} """ \\ Küche', "area": "hall"},
        "number.charger": {"name": "Charger", "state": 16, "min": 6, "max": 16, "unit": "A"},
        "water_heater.tank": {"name": "Tank", "state": "electric"},
        **{f"{kind}.spare": {"name": "Spare"} for kind in ("valve", "fan", "cover", "lock", "vacuum", "climate")},
    }
    found = things(demo := start_in(home))
    exposed = {id: own["name"] for id, own in home["entities"].items() if own.get("exposed", True)}
    assert {id: thing["title"] for id, thing in found.items()} == exposed
    for thing in found.values():
        validate(thing)
    assert [link["href"].split("/")[-1] for link in found["switch.odd"]["links"]] == ["hall"]
    assert demo.api("GET", "artifacts/switch.hidden")[0] == 404
    assert demo.api("POST", "artifacts/switch.hidden/set", {"on": True})[0] == 404


def test_each_property_reads_as_its_schema_says(lab):
    values = {}
    for id, thing in things(lab).items():
        for name, described in thing["properties"].items():
            values[id, name] = fetch(lab, described["forms"][0]["href"], "application/json")
            if values[id, name] is not None:
                jsonschema.validate(values[id, name], described)
    assert (values["cover.blinds", "level"], values["sensor.temperature", "reading"]) == (75, 21)


def test_a_form_reads_and_acts_only_with_the_token(start):
    demo, key = start("--lab", STEWARD_HTTP__TOKEN="sesame"), {"Authorization": "Bearer sesame"}
    validate(lamp := things(demo, **key)["light.desk"])
    assert lamp["securityDefinitions"][lamp["security"]]["scheme"] == "bearer"
    read, form = lamp["properties"]["level"]["forms"][0]["href"], lamp["actions"]["set"]["forms"][0]

    def act(level, **headers):
        body = json.dumps({"level": level})
        return follow(demo, form["href"], form["htv:methodName"], body, Content_Type="application/json", **headers)[0]

    assert act(40, **key) == 200
    for wrong in ({}, {"Authorization": "Bearer barley"}):
        assert [act(70, **wrong), follow(demo, read, **wrong)[0], follow(demo, lamp["id"], **wrong)[0]] == [401] * 3
    assert fetch(demo, read, "application/json", **key) == 40


@pytest.mark.parametrize("seed", range(8))
def test_pyshacl_agrees_on_which_signifiers_hold(start_in, seed):
    draw = random.Random(seed)
    demo = start_in(generated_home(draw))
    assert take(demo, generated_signifiers(draw, 50)) == (200, {"imported": 50})
    state, exported = walk(demo), Graph().parse(data=export(demo), format="turtle")

    def holds(node):
        contexts = exported.objects(node, CASHMERE.recommendsContext)
        return any(pyshacl.validate(state, shacl_graph=exported.cbd(context))[0] for context in contexts)

    theirs = {int(node.split("/")[-1]): holds(node) for node in exported.subjects(RDF.type, CASHMERE.Signifier)}
    assert {own["id"]: own["holds"] for own in listed(demo)} == theirs
    assert Counter(theirs.values()).keys() == {True, False}


@pytest.mark.parametrize("rewritten", [False, True], ids=["as exported", "as rdflib writes it"])
def test_an_export_brings_the_same_signifiers_to_another_steward(start_in, rewritten):
    def gist(demo):
        def contexts(own):
            return sorted(sorted(map(json.dumps, context)) for context in own["contexts"])

        return sorted(json.dumps(own | {"id": 0, "contexts": contexts(own)}) for own in listed(demo))

    home = generated_home(draw := random.Random(1))
    first, second = start_in(home), start_in(home)
    take(first, generated_signifiers(draw, 30))
    turtle = Graph().parse(data=export(first)).serialize(format="turtle") if rewritten else export(first)
    for _ in range(2):
        assert take(second, turtle) == (200, {"imported": 30})
        assert gist(second) == gist(first)


def test_what_was_learned_and_forgotten_is_proposed_again_after_an_import(lab):
    def recalled():
        return lab.api("POST", "wishes", {"room": "lab", "intents": ["increase brightness"]})[1]["signifiers"]

    lab.api("POST", "artifacts/cover.blinds/set", {"level": 50})
    turtle = export(lab)
    for own in listed(lab):
        lab.api("DELETE", f"signifiers/{own['id']}")
    assert recalled() == []
    assert take(lab, turtle) == (200, {"imported": 3})
    assert recalled() == [own["id"] for own in listed(lab) if own["name"] == "Blinds"]


def test_flawed_turtle_is_refused_with_its_line_and_imports_nothing(lab):
    def when(*conditions):
        return signifier("light.desk", 12, [("workspaces/lab", *own) for own in conditions])

    before, good = listed(lab), (PREFIXES + signifier("light.desk", 11)).encode()
    for flawed, words in (
        ("<a> <b> .\n", ""),
        ("<a> nowhere:b <c> .\n", "nowhere"),
        ('<a> <b> "never closed', ""),
        ("<a> <b> " + "[ <b> " * 100_000, ""),
        ("# \udcff\n", "UTF-8"),
        (signifier("light.nowhere", 12), "must signify"),
        (signifier("lock.door", 12), "must signify"),
        (signifier("light.desk", 900), "level"),
        (when(("lamps", "pattern", 1)), "can't check"),
        (when(("lamps", "hasValue", '"NaN"')), "must be a number"),
        (when(("mood", "hasValue", 1)), "facts"),
        (when(*[("lamps", "hasValue", 1)] * 17), "at most 16"),
        ("<a> <b> 1" + ",1" * 500_000 + " .\n", "at most 500000 triples"),
    ):
        status, answer = take(lab, good + flawed.encode(errors="surrogateescape"))
        message = answer["error"]["message"]
        assert status == 400 and message.startswith(("Line 5:", "Line 5 ")) and words in message, (flawed[:80], answer)
        assert listed(lab) == before
    assert take(lab, good.ljust((32 << 20) + 1))[0] == 413
    assert listed(lab) == before
    assert take(lab, good) == (200, {"imported": 1})
