"""Chatting, teaching and wishes in the panel."""

from pathlib import Path

from conftest import go, item, press, says, shows
from playwright.sync_api import expect

LAMP = {"light.den": {"name": "Den Lamp", "area": "den", "state": "off", "watts": 40}}


def send(panel, text):
    panel.get_by_label("Your sentence").fill(text)
    panel.page.keyboard.press("Enter")


def take(panel, turtle):
    panel.locator("[type=file]").set_input_files({"name": "own.ttl", "mimeType": "text/turtle", "buffer": turtle})


def wish(demo, room, *answers):
    return [demo.say(text, room=room, conversation="one") for text in ("it's dark in here", *answers)]


def test_the_chat_asks_back_and_shows_its_reading_in_words(demo, visit):
    panel = visit(demo, "chat")
    for sentence, reply in (("turn on the light", "In which room?"), ("the playroom", "a command · about Playroom")):
        send(panel, sentence)
        shows(panel, reply)


def test_the_room_the_language_and_the_transcript_outlast_another_page_and_a_reload(demo, visit):
    panel = visit(demo, "chat")
    panel.get_by_label("Said in").select_option("playroom")
    panel.get_by_label("Language").select_option("nl")
    send(panel, "doe het licht aan")
    shows(panel, "about Playroom Light")
    for leave in (
        lambda: (go(panel, "now"), shows(panel, "From the grid")),
        lambda: panel.goto(panel.url.split("#")[0]),
    ):
        leave()
        go(panel, "chat")
        expect(panel.get_by_label("Said in")).to_have_value("playroom")
        expect(panel.get_by_label("Language")).to_have_value("nl")
        shows(panel, "about Playroom Light")


def test_a_sentence_that_got_no_answer_is_marked_and_sent_again(demo, visit):
    panel = visit(demo, "chat")
    shows(panel, "Said in")
    panel.page.context.set_offline(True)
    send(panel, "turn on the playroom light")
    shows(panel, "No answer came")
    panel.page.context.set_offline(False)
    press(panel, "Send again")
    shows(panel, "Turned on Playroom Light")
    expect(panel.locator(".own, .failed")).to_have_count(1)


def test_a_missed_sentence_is_taught_works_at_once_and_is_removed(demo, visit):
    for text in ("lumos maxima", "abracadabra", "turn on the playroom light and turn off the gramophone"):
        demo.say(text)
    panel = visit(demo, "teach")
    item(panel, "abracadabra").get_by_role("button", name="Dismiss").click()
    expect(item(panel, "abracadabra")).to_have_count(0)
    item(panel, "lumos maxima").get_by_role("button", name="Teach").click()
    panel.get_by_label("It means").fill("hocus pocus")
    press(panel, "Save")
    shows(panel, "doesn't understand the meaning either")
    panel.get_by_label("It means").fill("turn on the guest room light")
    press(panel, "Save")
    expect(item(panel, "lumos maxima")).to_have_text(
        ["“lumos maxima” means “turn on the guest room light”EnglishRemove"]
    )
    assert "Guest Room Light" in demo.say("Lumos, Maxima!")
    press(panel, "Remove")
    shows(panel, "Nothing yet")
    assert "Guest Room Light" not in demo.say("lumos maxima")

    press(panel, "A word for a device")
    panel.get_by_label("The word").fill("gramophone")
    panel.get_by_label("Find a device").fill("hall light")
    expect(panel.get_by_label("Is this device")).to_have_value("light.hall")
    press(panel, "Save")
    says(panel, "Learned")
    item(panel, "turn off the gramophone").get_by_role("button", name="Try again").click()
    shows(panel, "Turned off Hall Light")


def test_a_plan_is_in_plain_words_and_a_double_click_forgets_one_which_is_undone(lab, visit):
    panel, before = visit(lab, "wishes"), lab.api("GET", "signifiers")[1]["items"]
    expect(item(panel, "Blinds: 75%")).to_contain_text("Lab: more light")
    shows(panel, "no lamp is on")
    panel.get_by_role("button", name="Forget").first.dblclick(delay=80)
    shows(panel, "Undo")
    assert lab.api("GET", "signifiers")[1]["items"] == before[1:]
    press(panel, "Undo")
    expect(panel.get_by_role("button", name="Forget")).to_have_count(len(before))
    assert lab.api("GET", "signifiers")[1]["items"] == before
    press(panel, "Leave")
    shows(panel, "Join again")
    assert [(own["left"], own["rooms"]) for own in lab.api("GET", "communities")[1]["items"]] == [(True, [])]


def test_an_older_export_does_not_override_an_amendment(home, visit):
    demo = home(LAMP)
    wish(demo, "den", "make it 30 percent", "yes", "turn off the den lamp")
    older = demo.send("GET", "/api/signifiers.ttl")[2]
    wish(demo, "den", "make it 60 percent", "yes", "turn off the den lamp")
    panel = visit(demo, "wishes")
    take(panel, older)
    shows(panel, "Plans imported: 1")
    expect(item(panel, "would be offered now")).to_contain_text("Den Lamp: 60%")
    assert "60 percent" in wish(demo, "den")[0]


def test_an_import_names_the_device_that_has_gone_and_takes_the_rest(home, visit):
    first = home(LAMP | {"light.shed": {"area": "shed", "state": "off"}})
    for room in ("den", "shed"):
        wish(first, room, "yes")
    turtle, demo = first.send("GET", "/api/signifiers.ttl")[2], home(LAMP)
    assert demo.send("POST", "/api/signifiers.ttl", turtle, Content_Type="text/turtle")[0] == 400
    panel = visit(demo, "wishes")
    take(panel, turtle)
    shows(panel, "no such device or room: light.shed")
    expect(item(panel, "Den Lamp")).to_have_count(1)


def test_preferences_are_in_the_homes_scale_and_in_the_export(home, visit):
    demo = home(LAMP, units="us_customary")
    demo.api("PUT", "preferences", {"coolest": (70 - 32) / 1.8, "warmest": (74 - 32) / 1.8})
    panel = visit(demo, "wishes")
    expect(panel.get_by_label("Coolest (°F)")).to_have_value("70")
    expect(panel.get_by_label("Warmest (°F)")).to_have_value("74")
    panel.get_by_label("Coolest").fill("68")
    press(panel, "Save")
    says(panel, "Saved.")
    with panel.page.expect_download() as download:
        press(panel, "Export")
    other = visit(empty := home(LAMP), "wishes")
    take(other, Path(download.value.path()).read_bytes())
    expect(other.get_by_label("Warmest (°C)")).to_have_value("23.3")
    assert empty.api("GET", "preferences")[1]["coolest"] == 20
