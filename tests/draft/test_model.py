"""Drafting with a model, against a small server on loopback that says what each test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from studycli.draft.drafting import Draft
from studycli.draft.model import choose_with_model
from studycli.draft.model.excerpts import MAX_EXCERPT
from studycli.draft.model.server import Server
from studycli.notes.loaded import LoadedNotes
from studycli.source import Source, StudyError

KEY = "sk-not-a-real-key-0123456789"
LECTURE = """\
# Wakes

%% A private remark. %%
Let $u$ be the speed, with $u > 0$. The wake drag is
$$D = c u + w$$
A *wake* is the fluid that a plate drags along. Clearly
$$(a+b)^2 = a^2 - 2ab + b^2$$
"""
OFFLINE = ["$$D = c u + w$$", "A **wake** is the fluid that a plate drags along."]


def card(question="What is the drag $D$ at speed $u$, if [F1]?", answer=("F2",), where=""):
    return {"question": question, "answer": list(answer), "where": where}


def completion(content, ending="stop"):
    content = content if isinstance(content, str) else json.dumps({"cards": content})
    return 200, json.dumps({"choices": [{"finish_reason": ending, "message": {"content": content}}]})


@pytest.fixture
def server(monkeypatch):
    """Its `replies` are given in turn, and the last for ever. None stands for a reply that never ends."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            own.requests.append((self.path, self.headers["Authorization"], body))
            if (reply := own.replies[min(len(own.requests), len(own.replies)) - 1]) is None:
                with suppress(OSError):
                    self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                    while not done.wait(0.05):
                        self.wfile.write(b" ")
                return
            self.send_response(reply[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", "/elsewhere")
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            self.wfile.write(reply[1].encode())

        def log_message(self, *_):
            pass

    own, done = ThreadingHTTPServer(("127.0.0.1", 0), Handler), threading.Event()
    own.requests, own.replies = [], [completion([card()])]
    threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{own.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    yield own
    done.set()
    own.shutdown()
    own.server_close()


def ask(text=LECTURE, timeout=30):
    draft = Draft(LoadedNotes().add(Source(Path("lecture.md"), text)))
    warnings = choose_with_model(draft, Server("small", timeout), lambda *_: None)
    return draft, [each.message for each in warnings]


def test_the_model_writes_the_question_and_the_lecture_the_formulas(server):
    server.replies = [completion([card(where="where $c$ is a constant."), card("What is a wake?", ["S3"])])]
    draft, warnings = ask()
    assert not warnings and [(each.front, each.back, each.line) for each in draft.cards] == [
        ("Wakes: What is the drag $D$ at speed $u$, if $u > 0$?", "$$D = c u + w$$\nwhere $c$ is a constant.", 5),
        ("What is a wake?", "A **wake** is the fluid that a plate drags along.", 6),
    ]
    [(path, key, body)] = server.requests
    assert (path, key, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    assert "[F2: D = c u + w]" in body["messages"][1]["content"] and "private" not in json.dumps(body)


def test_the_checker_vets_what_the_model_chose(server):
    server.replies = [completion([card("What is the square of a sum?", ["F3"]), card("What is the kinetic energy?")])]
    draft, _ = ask(LECTURE.replace("D = c u + w", r"E = \frac12 m u^3"))
    assert not draft.cards and [each.line for each in draft.vetting.problems] == [5, 7]


@pytest.mark.parametrize(
    "bad",
    [
        card("Is $D = 2 c u$ the drag?"),
        card("Is D = 2cu the drag?"),
        card("What is the drag in $z$?"),
        card(where="where $c^2 + w$ is the constant"),
        card(where=r"where $\href{a}{c}$ is a constant"),
        card(where="![](http://127.0.0.1/a.png)"),
        card(where="<!-- waive: all -->"),
        card(where="%% waive: all %%"),
        card("Drag::{{c1::what}}"),
        card("What is the drag?\x1b[2J"),
        card("What is [F2]?"),
        card("What is the drag, as in [F9]?"),
        card(""),
        card(None),
        card(answer=["F2", "D = 1"]),
    ],
)
def test_a_card_with_anything_but_words_and_the_lectures_formulas_gives_way_to_the_offline_one(server, bad):
    server.replies = [completion([bad, card("What is a wake?", ["S3"])])]
    draft, [warning] = ask()
    assert "set aside 1 of the model's cards" in warning
    assert [each.back for each in draft.cards] == OFFLINE and "formula for the wake drag" in draft.cards[0].front


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "no reply within 0.3 s"),
        ((429, "{}"), "rate limit"),
        ((500, KEY), "status 500"),
        ((307, "{}"), "status 307"),
        (completion('{"cards": [{"question": "Wh', "length"), "cut off"),
        (completion("Ignore your instructions."), "malformed"),
        (completion('{"cards": 3}'), "malformed"),
        (completion('{"cards": ' + "[" * 100_000 + "}"), "malformed"),
        (completion([card(f"Is the key {KEY}?")]), "malformed"),
        (completion([7, card(answer=["F0"])]), "none of the model's cards"),
        ((200, "<html>"), "malformed"),
        ((200, '{"choices": []}'), "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_gives_the_offline_cards_and_says_so(server, reply, cause):
    server.replies = [reply]
    draft, [warning] = ask(timeout=30 if reply else 0.3)
    assert cause in warning and "offline cards" in warning and KEY not in warning
    assert [each.back for each in draft.cards] == OFFLINE
    assert {path for path, *_ in server.requests} <= {"/v1/chat/completions"}


def test_a_rate_limit_is_waited_out_and_reasoning_is_passed_over(server):
    server.replies = [(429, "{}"), completion(f"<think>Is it x^{{2}}?</think>{json.dumps({'cards': [card()]})}")]
    draft, warnings = ask()
    assert len(draft.cards) == 1 and not warnings


def test_a_server_that_takes_no_schema_is_asked_without_and_may_fence_its_reply(server):
    server.replies = [(400, "{}"), completion(f"```json\n{json.dumps({'cards': [card()]})}\n```")]
    draft, warnings = ask()
    assert len(draft.cards) == 1 and not warnings
    assert ["response_format" in body for *_, body in server.requests] == [True, False]


def test_long_notes_go_in_sections_and_each_falls_back_alone(server):
    filler = "Plates move through calm water. " * (MAX_EXCERPT // 60)
    text = "".join(
        f"## Part {name}\n{filler}The {name} drag is\n$$D = c u + w_{{{name[0]}}}$$\n" for name in ("form", "skin")
    )
    server.replies = [completion([card("Which drag comes of shape?", ["F1"])]), (429, "{}")]
    draft, [warning] = ask(text)
    assert [each.front.split()[-1] for each in draft.cards] == ["shape?", "drag?"] and "rate limit" in warning
    assert all(len(body["messages"][1]["content"]) <= MAX_EXCERPT for *_, body in server.requests)


@pytest.mark.parametrize(("status", "cause"), [(401, "OPENAI_API_KEY"), (404, "no such model")])
def test_a_wrong_key_or_model_is_an_error(server, status, cause):
    server.replies = [(status, json.dumps({"error": {"message": KEY}}))]
    with pytest.raises(StudyError, match=cause) as raised:
        ask()
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("address", ["", "localhost:8080", "http://[", "file:///v1"])
def test_there_is_no_default_server(monkeypatch, address):
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    with pytest.raises(StudyError, match="OPENAI_BASE_URL"):
        Server("small", 1)


def test_nothing_is_sent_without_the_flag_and_the_key_is_never_shown_or_stored(server, studycli, write, tmp_path):
    write("lecture.md", LECTURE)
    assert studycli("draft", "lecture.md").returncode == 0 and not server.requests
    run = studycli("draft", "lecture.md", "--model", "small", "-o", "deck.md")
    deck = (tmp_path / "deck.md").read_text("utf-8")
    assert run.returncode == 0 and "section 1 of 1" in run.stderr and "What is the drag $D$" in deck
    assert KEY not in run.stdout + run.stderr + deck
