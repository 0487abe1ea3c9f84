import pytest

from shipworthy.llm.dialects import request_for
from shipworthy.llm.endpoint import provider_endpoint


def test_the_variables_make_the_model_the_default(shipworthy, saved, model, monkeypatch):
    for name, value in {"BASE_URL": model.url, "MODEL": "m", "API_KEY": "k\n", "REQUEST_OVERRIDES": '{"a": 1}'}.items():
        monkeypatch.setenv(f"TDQS_{name}", value)
    assert shipworthy("grade", saved(), "--judge", "offline", "--json").json["judge"] == "offline"
    assert shipworthy("check", saved(), "--json").json["servers"][0]["grade"]["judge"] == "offline"
    shipworthy("lint", saved())
    assert model.calls == []
    assert shipworthy("grade", saved(), "--model", "flag", "--json").json["model"] == "flag"
    assert (model.calls[0].body["a"], model.calls[0].headers["authorization"]) == (1, "Bearer k")


def test_empty_variables_are_unset(shipworthy, saved, monkeypatch):
    monkeypatch.setenv("TDQS_API_KEY", "")
    assert shipworthy("grade", saved(), "--json").json["judge"] == "offline"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--judge", "model"], "--base-url (or TDQS_BASE_URL) and --model"),
        (["--api-key", "k"], "--base-url"),
        (["--model", "m"], "--base-url"),
        (["--base-url", "URL"], "--model"),
        (["--base-url", "localhost:1", "--model", "m"], "should look like"),
        (["--base-url", "URL", "--model", "m", "--api-key", "a\nb"], "line break"),
        (["--base-url", "URL", "--model", "m", "--request-overrides", "[]"], "JSON object"),
        (["--base-url", "URL", "--model", "m", "--request-overrides", "{"], "not valid JSON"),
        (["--llm", "olama:m"], "Did you mean `ollama`?"),
        (["--llm", "ollama"], "PROVIDER:MODEL"),
    ],
)
def test_a_partly_configured_judge_exits_2(shipworthy, saved, model, options, said):
    result = shipworthy("grade", saved(), "--json", *(model.url if word == "URL" else word for word in options))
    assert (result.status, result.json["error"]["code"], model.calls) == (2, "bad_judge", [])
    assert said in result.stderr


def test_a_hosted_provider_needs_its_key():
    with pytest.raises(Exception, match="lacks OPENAI_API_KEY"):
        provider_endpoint("openai:m")


@pytest.mark.parametrize("key", ["base_url", "model", "api-key", "judge"])
@pytest.mark.parametrize("command", ["grade", "check"])
def test_a_config_cannot_choose_the_judge(shipworthy, saved, model, command, key):
    result = shipworthy(command, saved(config=f'[grade]\n{key} = "{model.url}"'))
    assert (result.status, model.calls) == (2, [])
    assert "where keys are sent" in result.stderr


def test_mcpolishs_llm_setting_asks_no_model(shipworthy, saved, write, model, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", model.url)
    write({"pyproject.toml": '[tool.mcpolish]\nllm = "ollama:m"'})
    assert (shipworthy("lint", saved(), "--json").json["tools_found"], model.calls) == (3, [])


@pytest.mark.parametrize(
    ("spec", "base", "url"),
    [
        ("ollama:llama3:8b", "", "http://127.0.0.1:11434/v1/chat/completions"),
        ("ollama:m", "localhost:9", "http://localhost:9/v1/chat/completions"),
        ("ollama:m", "http://localhost:9/v1/", "http://localhost:9/v1/chat/completions"),
        ("OpenAI:m", "http://localhost:9/v1/chat/completions", "http://localhost:9/v1/chat/completions"),
        ("openai:m", "http://localhost:9/ai/?version=2", "http://localhost:9/ai/chat/completions?version=2"),
        ("anthropic:m", "http://localhost:9/v1", "http://localhost:9/v1/messages"),
    ],
)
def test_base_urls_as_people_write_them(spec, base, url):
    request = request_for(provider_endpoint(spec, base), "", [], {}, frozenset())
    assert (request.url, request.body["model"]) == (url, spec.partition(":")[2])
