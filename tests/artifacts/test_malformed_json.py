"""Malformed JSON is one finding on its line, and the rest of the file is checked as if it were whole."""

import json

import pytest

from shipworthy.artifacts.read_json import read_json

SETTINGS = """\
{
  "permissions": {
    "allow": [
      "Bash(git *)",
      "Read"
    ],
    "defaultMode": "plan"
  },
  "env": {
    "HOME": "/srv"
  },
  "hooks": {
    "stop": [
      {
        "hooks": [
          {
            "type": "command",
            "command": "date"
          }
        ]
      }
    ]
  }
}
"""
SLIPS = {
    "missing comma": ('*)",', '*)"', 5),
    "missing colon": ('"defaultMode":', '"defaultMode"', 7),
    "missing opening brace": ('"env": {', '"env":', 10),
    "missing closing brace": ('"/srv"\n  },', '"/srv",\n', 9),
    "missing closing bracket": ('"Read"\n    ],', '"Read",\n', 3),
    "missing last brace": ("  }\n}", "  }", 23),
    "missing first brace": ('{\n  "perm', '\n  "perm', 2),
    "brace too many": ('"/srv"\n  },', '"/srv"\n  }},', 11),
    "unclosed string": ('"/srv"', '"/srv', 10),
    "unclosed key": ('"env":', '"env:', 9),
    "single quotes": ('"HOME": "/srv"', "'HOME': '/srv'", 10),
    "curly quotes": ('"/srv"', "\u201c/srv\u201d", 10),
    "bare key": ('"env"', "env", 9),
    "backslash": ("/srv", "C:\\Users", 10),
    "quotes in a string": ("/srv", 'a "b" c', 10),
    "not a number": ('"/srv"', "NaN", 10),
    "cut off in a string": (SETTINGS[SETTINGS.index('mand",') :], "", 17),
    "cut off after a member": (SETTINGS[SETTINGS.index('"command":') :], "", 17),
}


@pytest.mark.parametrize("name", SLIPS)
def test_slip_is_found_and_the_rest_is_scored(name, report):
    old, new, line = SLIPS[name]
    document = report(f"==> .claude/settings.json <==\n{SETTINGS.replace(old, new)}")
    found = {(finding["rule_id"], finding["line"]) for finding in document["findings"]}
    assert found == {("config_syntax_invalid", line), ("hook_event_unknown", 13)}
    assert [(entry["score"], entry["loads"]) for entry in document["files"]] == [(65, False)]


def test_one_line_in_single_quotes(report):
    document = report("==> .claude-plugin/plugin.json <==\n{'name': 'a' 'version': '1', 'description': 'B'")
    assert document["score"] == 65


def test_file_without_indentation_keeps_its_nesting():
    text = "\n".join(line.strip() for line in SETTINGS.split("\n")).replace('*)",', '*)"')
    assert read_json("a.json", text).value == json.loads(SETTINGS)


def test_no_lost_character_hides_another_member():
    whole = json.loads(SETTINGS)
    for at in range(SETTINGS.index('"env"')):
        if SETTINGS[at] in '{}[],:"':
            document = read_json("a.json", SETTINGS[:at] + SETTINGS[at + 1 :])
            assert document.value["hooks"] == whole["hooks"], at
            assert document.locate("/hooks/stop/0/hooks/0/command", True).line == 18
