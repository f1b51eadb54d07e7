"""The simulator's transcripts, as DialogueKit reads them."""

import json
import os
import subprocess

READ = """
import json, sys
from dialoguekit.utils.dialogue_reader import json_to_dialogues
turn = lambda own: [own.participant.name, own.text, [act.intent.label for act in own.dialogue_acts]]
print(json.dumps([list(map(turn, dialogue.utterances)) for dialogue in json_to_dialogues(sys.argv[1])]))
"""


def test_dialoguekit_loads_every_exported_turn(tmp_path):
    path = tmp_path / "dialogues.json"
    command = [os.environ["BINARY"], "simulate", "--config", os.devnull, "--dialogues", "20", "--export", path]
    subprocess.run(command, check=True)
    loaded = json.loads(subprocess.check_output([os.environ["DIALOGUEKIT_PYTHON"], "-I", "-c", READ, path]))
    written = [
        [[own["participant"], own["utterance"], [act["intent"] for act in own["dialogue_acts"]]] for own in turns]
        for turns in (dialogue["conversation"] for dialogue in json.loads(path.read_text()))
    ]
    assert len(loaded) == 20 and loaded == written
    assert all({participant for participant, *_ in turns} == {"USER", "AGENT"} for turns in loaded)
