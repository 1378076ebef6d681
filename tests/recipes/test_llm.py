import json
import threading

import pytest

GOOD = json.dumps({"captions": ["Zwiebelwürfel.", "Fried onion."]})


def chat(text):
    return 200, json.dumps({"choices": [{"message": {"content": text}}]}).encode(), {}


@pytest.fixture
def ask(run, serve, tmp_path, monkeypatch):
    """Plans against a server that gives these answers in turn, and the last for ever."""
    monkeypatch.setattr("cooksight.chat.FIRST_WAIT", 0)
    (tmp_path / "r.md").write_text("1. Zwiebel würfeln.\n2. Anbraten.", encoding="utf-8")

    def command(*answers, models=("only",), path="/v1", options=()):
        left = list(answers)

        def answer(request):
            if request.command == "GET":
                return 200, json.dumps({"data": [{"id": name} for name in models]}).encode(), {}
            reply = left.pop(0) if len(left) > 1 else left[0]
            return reply() if callable(reply) else reply

        server = serve(answer)
        result = run("plan", tmp_path / "r.md", "--json", "--llm", server.url + path, *options)
        return result, [request for request in server.requests if request.command == "POST"]

    return command


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
@pytest.mark.parametrize("reply", [GOOD, f"<think>{{no}}</think>Here:\n```json\n{GOOD}\n```"])
def test_captions_come_from_the_server_and_steps_from_the_recipe(ask, path, reply):
    result, (request,) = ask(chat(reply), path=path)
    assert json.loads(result.out)["steps"][0] == {"text": "Zwiebel würfeln.", "caption": "Zwiebelwürfel."}
    assert (request.path, json.loads(request.body)["model"]) == ("/v1/chat/completions", "only")


def test_a_wrong_reply_is_sent_back_with_its_fault(ask):
    result, requests = ask(chat('{"captions": ["One."]}'), chat(GOOD))
    assert result.status == 0
    assert "at least 2 items" in json.loads(requests[1].body)["messages"][-1]["content"]


def test_a_busy_server_and_one_that_takes_no_schema_are_asked_again(ask):
    result, requests = ask((429, b"", {"Retry-After": 0}), (400, b"", {}), chat(GOOD))
    assert result.status == 0
    assert ["response_format" in json.loads(request.body) for request in requests] == [True, True, False]


@pytest.mark.parametrize(
    ("answer", "cause", "tries"),
    [
        (chat("Sorry."), "JSON", 3),
        (chat('{"captions": ["", 2]}'), "captions", 3),
        ((200, b"<html>", {}), "not a chat completion", 3),
        ((503, b"", {}), "503", 3),
        ((404, b"", {}), "404", 1),
        ((200, bytes(3_000_000), {}), "too much", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_retries_are_bounded(ask, answer, cause, tries):
    result, requests = ask(answer)
    assert result.refused(cause)
    assert len(requests) == tries


def test_a_server_that_never_answers(ask):
    over = threading.Event()
    result, _ = ask(lambda: over.wait() and chat(GOOD), options=["--llm-timeout", 0.1, "--llm-model", "m"])
    over.set()
    assert result.refused("no answer in 0.1 s")


def test_the_key_is_sent_and_never_shown(ask, monkeypatch):
    monkeypatch.setenv("COOKSIGHT_LLM_KEY", "hunter2")
    result, (request,) = ask((401, b"bad key hunter2", {}), path="/v1?token=swordfish")
    assert request.headers["Authorization"] == "Bearer hunter2"
    assert result.refused("COOKSIGHT_LLM_KEY")
    assert "hunter2" not in result.err and "swordfish" not in result.err


def test_several_models_need_a_choice_and_a_bad_address_is_refused(ask, run, tmp_path):
    assert ask(chat(GOOD), models=["a", "b"])[0].refused("--llm-model, such as a, b")
    assert run("plan", tmp_path / "r.md", "--llm", "localhost:11434").refused("an address such as")
