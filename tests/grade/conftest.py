import json
import os

import pytest
from grade.definitions import SHOP
from grade.scripted import ScriptedModel


@pytest.fixture(autouse=True)
def no_real_judge(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("TDQS_", "OPENAI_", "ANTHROPIC_", "OLLAMA_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr("shipworthy.llm.calls.FIRST_PAUSE", 0.001)
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def saved(write):
    def save(tools=SHOP, config=None):
        files = {"tools.json": json.dumps({"tools": tools}, indent=1)} | ({"shipworthy.toml": config} if config else {})
        return write(files) / "tools.json"

    return save
