"""From a file with no labels to a classifier, by taps."""

import csv
from pathlib import Path

import pytest

import wordmote


@pytest.fixture
def inbox(launch, mail):
    texts = [text + ending for each in mail.values() for text in each for ending in ("", " today")]
    Path("inbox.txt").write_text("\n".join(texts))
    user = launch((800, 480))
    user.tap("Start from a file of messages")
    user.tap("inbox.txt")
    return user


def taught(user):
    return dict(user.library.predictor.training_set.examples)


def edit(user, text, action):
    """Taps a button of the topic that has this text."""
    texts = user.navigator.pages("files")[0].job.worksheet.sheet.texts
    place = next(i for i, x in enumerate(user.page.grouping.groups) if texts.index(text) in x.rows)
    user.ids.rows.reveal(place)
    user.frames(3)
    name = user.page.grouping.groups[place].name
    user.tap(user.find(action, user.rows()[user.titles().index(name)]))


def test_topics_are_edited_outlast_a_restart_and_become_a_classifier(inbox, launch):
    inbox.tap("Find topics")
    while len(inbox.page.grouping.groups) > 4:
        inbox.tap("Fewer")
    edit(inbox, "where is my parcel", "Rename")
    inbox.fill(inbox.ids.name, "Shipping")
    inbox.tap("OK")
    edit(inbox, "reset my password", "Drop")
    edit(inbox, "I was charged twice", "Merge")
    inbox.tap("Shipping")
    merged = len(inbox.page.grouping.groups)
    inbox.go("files")
    inbox.tap("Save a report")
    inbox.tap("By topic")
    inbox.tap(inbox.ids.confirm)
    page = Path("inbox-report.html").read_text("utf-8")
    assert "Shipping" in page and "No topic" in page and inbox.sees("It has no trend")
    inbox.tap("Find topics")

    user = launch((800, 480))
    assert len(user.page.grouping.groups) == merged
    edit(user, "I was charged twice", "Merge")
    user.tap("Split it again")
    edit(user, "where is my parcel", "Rename")
    user.fill(user.ids.name, "Shipping")
    user.tap("OK")
    user.tap("Make a classifier")
    assert taught(user)["where is my parcel"] == ("Shipping",)
    assert "reset my password" not in taught(user) and user.shell.in_use == "inbox"

    user.tap("Find their topics")
    assert user.sees("password")
    user.tap("Add them as labels")
    assert "reset my password" in taught(user) and not user.sees("with no label")


def test_rows_are_labelled_one_by_one_and_in_bulk_and_those_in_view_are_saved(inbox):
    inbox.tap("Label next")
    inbox.tap("My own labels")
    first = inbox.page.text
    inbox.tap("New label")
    inbox.enter("urgent")
    second = inbox.page.text
    inbox.double_tap("urgent")
    assert taught(inbox) == {first: ("urgent",), second: ("urgent",)}
    inbox.tap(inbox.shell.ids.undo)
    assert inbox.page.text == second
    inbox.tap("Skip")
    assert inbox.page.text not in (first, second)

    inbox.go("files")
    inbox.tap("See rows")
    inbox.fill(inbox.ids.query, "password")
    inbox.press("enter")
    inbox.tap("Label several")
    inbox.tap(inbox.find("All to here", inbox.rows()[2]))
    inbox.tap(inbox.rows()[0].ids.column)
    chosen = inbox.titles()[1:3]
    inbox.tap("Label 2")
    inbox.enter("login")
    assert {text for text, labels in taught(inbox).items() if labels == ("login",)} == set(chosen)
    inbox.tap("Save these rows")
    inbox.tap(inbox.ids.confirm)
    with open("inbox-rows.csv", encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[:2] for row in rows[1:3]] == [[text, "login"] for text in chosen]
    assert len(rows) == inbox.ids.rows.count


def test_the_last_file_opens_where_it_was_left_until_it_is_closed(inbox, launch):
    inbox.tap("See rows")
    inbox.tap("Least sure")
    inbox.press("tab", "pagedown", "pagedown", "pagedown")
    left = inbox.titles()
    user = launch((800, 480))
    assert user.page.filter.least_sure and user.titles()[0] == left[0] and user.ids.rows.offset
    user.go("files")
    user.tap(user.ids.close)
    assert launch().page.title == "Classify"


def test_the_open_file_teaches_what_to_turn_away(user, mail_file):
    verbs = ["close", "upgrade", "renew", "pause", "cancel", "transfer", "freeze", "extend"]
    things = ["account", "plan", "subscription", "membership", "contract", "licence", "trial"]
    endings = ["", " today", " next month", " please", " for a year", " right now"]
    others = [f"I want to {x} my {y}{z}" for x in verbs for y in things for z in endings]
    Path("others.txt").write_text("\n".join(others))

    def sureness():
        return sum(user.library.predictor.classifier.answer(others).confidences)

    user.go("teach")
    user.pick("Start from a spreadsheet", mail_file)
    alone = sureness()
    user.drop(Path("others.txt").absolute())
    assert sureness() < 0.8 * alone and user.sees("rows with no label")
    seen = sureness()
    user.go("teach")
    for choice, expected in ("Leave it out", alone), ("Keep it", seen):
        user.tap("Save as file")
        user.tap("The classifier alone")
        user.pick(choice, choice)
        assert sum(wordmote.load(f"{choice}.mote").answer(others).confidences) == expected
    user.go("files")
    user.tap(user.ids.close)
    assert sureness() == alone


def test_the_report_asks_about_the_dates_and_counts_what_was_taught(user, mail, mail_file):
    texts = [text for each in mail.values() for text in each]
    rows = (f"0{1 + i % 9}/03/2026,{text}\n" for i, text in enumerate(texts))
    Path("dated.csv").write_text("Created,Message\n" + "".join(rows))
    user.go("teach")
    user.pick("Start from a spreadsheet", mail_file)
    user.drop(Path("dated.csv").absolute())
    assert user.sees("Right answers: none")
    user.tap("See rows")
    user.tap(user.rows()[0].ids.column)
    user.tap("Another label")
    user.enter("<b>urgent")
    user.go("files")
    for step in ("Save a report", "By label", "day-first"):
        user.tap(step)
    user.tap(user.ids.confirm)
    assert user.navigator.notice == "Saved dated-report.html."
    page = Path("dated-report.html").read_text("utf-8")
    assert "&lt;b&gt;urgent" in page and "9 Mar" in page and "Sep" not in page
