"""The web page: what it does, in Python, and then the built folder in a real browser."""

import io
import json
import os
import shutil
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

import wordmote
from wordmote import cli
from wordmote.bundle.reader import shipped
from wordmote_export.cli import main
from wordmote_export.web.page import Page

from ..fuzz.forgery import genuine

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
ROWS = [
    ("I was charged twice", "billing"),
    ("send me the invoice", "billing"),
    ("my parcel is late", MARKUP),
    ("where is the courier", MARKUP),
]
TEMPLATES = """
language: en
intents:
  lock: {data: [{sentences: ["(lock|bolt) the {door} door"]}]}
  unlock: {data: [{sentences: ["(unlock|open) the {door} door"]}]}
lists:
  door: {values: [front, back, {in: café, out: "<b>café</b>"}]}
"""
COMMANDS = {
    "light": ["turn on the [kitchen](room) light", "[hall](room) light on", "lights on"],
    "lock": ["lock the door", "bolt the front door", "please lock up"],
    "timer": ["timer for [ten minutes](duration)", "set a timer for [an hour](duration)"],
    "remind": ["remind me [tomorrow](date)", "set a reminder for [friday](date)"],
}
TEXTS = [
    *("lokc the door", "trun on the kitchn light", "terible, notgood", "absolutly wonderfull"),
    *("who built the pyramids", "never lock the door", "zzqx vvkp", "?!", MARKUP),
    *(
        "Das Essen war leider kalt",
        "今日は雨です",
        "дверь",
        "a naïve café 😡",
        "ＬＯＣＫ it’s 👍🏽",
    ),
    *("lock the door and set a timer for half an hour", "remind me tomorrow"),
    "Hi,\n\nMy parcel is late.\n\nThanks,\nAnn\n\nOn Monday, Bo <b@a.org> wrote:\n> Your invoice",
]
# A zone in which it is now another day than in UTC.
HOURS = 14 if datetime.now(UTC).hour >= 11 else -12
CARDS = """cards => cards.map(card => ({
  labels: [...card.querySelectorAll(":scope > div b")].map(name => name.textContent),
  scores: [...card.querySelectorAll("meter")].map(meter => meter.value),
  values: [...card.querySelectorAll("dt, dd")].map(cell => cell.textContent),
  reason: card.querySelector("p")?.textContent ?? null,
}))"""
DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def words(nodes):
    return " ".join(node if isinstance(node, str) else words(node[2:]) for node in nodes)


@pytest.fixture
def start(tmp_path):
    for folder in "own", "kept":
        (tmp_path / folder).mkdir()
    (tmp_path / "own/own.mote").write_bytes(genuine("sum"))

    def started():
        page = Page(str(tmp_path / "kept"), tmp_path / "own")
        return page, words(page.handle("start", None, "")["about"])

    return started


def test_a_bundle_is_kept_until_it_is_removed_and_a_bad_file_changes_nothing(start):
    page, _ = start()
    view = page.handle("drop", [("words.mote (1)", genuine("codes"))], "good")
    assert "1,503 word vectors" in words(view["about"]) and len(view["answer"][0]) == 2 + 5
    assert 'lacks the word "zzz"' in words(page.handle("type", None, "zzz")["answer"])
    for files, said in (
        ([("a.mote", genuine("cnn")[:-9])], "damaged"),
        ([("a.mote", genuine("cnn")), ("a.csv", b"")], "one bundle"),
        ([("empty.csv", b"")], "empty.csv"),
        ([("photo.png", Path(shipped("icon.png")).read_bytes())], "photo.png"),
    ):
        report = words(page.handle("drop", files, "")["report"])
        assert said in report and "--" not in report and "dropped-" not in report
    page, about = start()
    assert about.startswith("words.mote")
    assert page.handle("save", "", "")["download"] == ["words.mote", genuine("codes")]
    page.handle("close", "", "")
    assert start()[1].startswith("own.mote")


def test_a_doubt_about_a_file_is_asked_with_buttons(start):
    rows = ["charged twice,pay,pay;late", "the invoice,pay,pay", "no parcel yet,post,late"]
    page, _ = start()
    view = page.handle("drop", [("a.csv", "\n".join(["text,team,kind", *rows]).encode())], "")
    for caption in "kind", "Learn several labels":
        assert "--" not in words(view["report"])
        (button,) = (x for x in view["report"] if x[0] == "button" and x[2].startswith(caption))
        view = page.handle(button[1]["name"], str(button[1]["value"]), "charged twice")
    assert "Learned 2 labels from 3 rows" in words(view["report"])
    assert {"pay", "late"} < set(words(view["answer"]).split())


def test_a_missing_npm_is_named_and_nothing_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["web", "-o", str(tmp_path / "site")]) == 1
    assert "needs npm" in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_someone_elses_page_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["web", "-o", str(tmp_path)]) == 1
    assert "its own index.html" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def settled(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false", timeout=300_000)


def agrees(page, classifier, texts):
    for text in texts:
        page.fill("#text", text)
        settled(page)
        now = datetime.now(timezone(timedelta(hours=HOURS))).replace(tzinfo=None)
        found = (
            classifier.parse(text, now=now) if classifier.tagger else [classifier.classify(text)]
        )
        assert page.locator("#answer article").evaluate_all(CARDS) == [
            {
                "labels": p.labels,
                "scores": pytest.approx([p.scores[label] for label in p.labels], abs=1e-3),
                "values": [str(x) for entity in p.entities for x in (entity.name, entity.value)],
                "reason": p.reason and p.reason.message,
            }
            for p in found
        ], text
        assert page.locator("img, script, dd *").count() == 1  # its own script


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    return wordmote.load(download.value.path())


@pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("npm") or os.environ.get("CI")),
    reason="needs chromium and npm",
)
def test_after_one_visit_a_browser_gives_pythons_answers_with_no_network(tmp_path):
    """One visit, as a person would make it, since each start of Python takes seconds."""
    rows = [(text, label) for label, texts in COMMANDS.items() for text in texts]
    home, site = wordmote.learn(*zip(*rows, strict=True)), tmp_path / "my site"
    home.save(tmp_path / "home.mote")
    assert main(["web", str(tmp_path / "home.mote"), "-o", str(site)]) == 0
    assert home.classify("remind me tomorrow").slots and len(home.parse(TEXTS[-3])) == 2

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            tmp_path / "profile",
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            viewport={"width": 360, "height": 700},
            timezone_id=f"Etc/GMT{-HOURS:+}",
        )
        page, asked = browser.pages[0], []
        browser.on("request", lambda request: asked.append(request.url))
        with serving(tmp_path) as port:
            page.goto(address := f"http://127.0.0.1:{port}/my%20site/")
            expect(page.locator("#offline")).to_contain_text("now works offline", timeout=60_000)
            errors = browser.new_cdp_session(page).send("Page.getInstallabilityErrors")
            assert errors == {"installabilityErrors": []}
        assert json.loads((site / "manifest.json").read_text())["name"] == "home"

        browser.new_cdp_session(page).send("Network.clearBrowserCache")
        browser.set_offline(True)
        page.goto(f"{address}index.html?from=home-screen")
        settled(page)
        agrees(page, home, TEXTS)
        page.set_input_files("#files", shipped("sentiment.mote"))
        agrees(page, wordmote.load(), TEXTS)

        book = openpyxl.Workbook()
        for row in [("text", "label"), *ROWS]:
            book.active.append(row)
        book.save(workbook := io.BytesIO())
        for name, data, texts in (
            (
                "doors.yaml",
                TEMPLATES.encode("cp1252"),
                ["lokc the café door", "open the back door"],
            ),
            ("<i>desk.xlsx", workbook.getvalue(), ["my parcle is late", TEXTS[-1]]),
        ):
            page.evaluate(DROP, [name, list(data)])
            settled(page)
            expect(page.locator("#report")).to_contain_text("Learned 2 labels")
            agrees(page, there := saved(page), texts)
            (tmp_path / name).write_bytes(data)
            assert cli.main(["learn", str(tmp_path / name), "-o", str(tmp_path / "b.mote")]) == 0
            here = wordmote.load(tmp_path / "b.mote")
            assert there.answer(TEXTS + texts).labels == here.answer(TEXTS + texts).labels
        assert MARKUP in page.inner_text("#about")
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        # The page is built again. The learned bundle outlasts that, and the old files go.
        service = site / "offline.js"
        service.write_text(service.read_text().replace('VERSION = "', 'VERSION = "next'))
        browser.set_offline(False)
        with serving(tmp_path, port):
            page.reload()
            settled(page)
            expect(page.locator("#offline")).to_contain_text("new version", timeout=60_000)
        assert page.inner_text("#about h2") == "<i>desk.mote"
        assert ["next" in name for name in page.evaluate("caches.keys()")] == [True]
        browser.close()
    assert f"{address}pyodide.asm.wasm" in asked
    assert [url for url in asked if not url.startswith(address)] == []
