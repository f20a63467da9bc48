import csv
import threading
import time

import openpyxl
import pytest

from wordmote_app.state.worksheet import RUN

REVIEWS = """id;Review;label
1;wonderful;positive
2;awful;positive
3;a great café, très bon;positive
4;;
5;=1+1;
"""


@pytest.fixture
def reviews(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(REVIEWS, "cp1252")
    return path


@pytest.fixture
def classified(launch, reviews):
    user = launch((360, 640))
    user.go("files")
    user.tap("Choose a file")
    user.tap("reviews.csv")
    return user


def shares(user):
    return {bar.name: bar.share for bar in user.bars(user.ids.chart)}


def saved(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_a_mistake_is_found_corrected_in_one_tap_and_saved(classified):
    assert sum(shares(classified).values()) == pytest.approx(1)
    classified.tap(classified.ids.mistakes)
    assert classified.titles()[0] == "awful"
    classified.tap(classified.find("positive", classified.rows()[0]))
    assert classified.rows()[0].item.note == "Row 3 · file: positive · taught"
    classified.go("files")
    assert classified.sees("leaves out 1 row that you taught")
    classified.tap("Save CSV")
    classified.tap("Save")
    rows = saved("reviews-results.csv", ";")
    assert [row["id"] for row in rows] == list("12345")
    assert [rows[i]["prediction"] for i in (0, 1, 3)] == ["positive", "positive", ""]
    assert [rows[2]["Review"], rows[4]["Review"]] == ["a great café, très bon", "'=1+1"]


def test_a_file_is_worked_through_by_keys_alone(user, mail_file):
    user.press("ctrl+3", "ctrl+o", "down", "end", "enter")
    assert user.sees("15 rows") and user.sees("No score")
    user.press("ctrl+f", "ctrl+f")
    user.enter("shipment is late")
    assert any(word in user.titles()[0] for word in ("parcel", "package", "delivery"))
    second = user.titles()[1]
    user.press("down", "down", "3", "enter")
    assert (user.page.text, user.answer.headline) == (second, "positive")
    assert user.answer.ids.words.marks
    user.reach("neutral")
    user.press("enter", "escape", "escape", "ctrl+s", "enter")
    answers = {row["text"]: row["prediction"] for row in saved("mail-results.csv")}
    assert (len(answers), answers[second]) == (15, "neutral")


def test_the_input_is_refused_before_any_question_and_another_file_is_asked_about(
    classified, reviews, tmp_path
):
    (tmp_path / "link.csv").symlink_to(reviews)
    (earlier := tmp_path / "earlier.csv").write_text("precious")
    classified.tap("Save CSV")
    for name, message in [
        ("reviews", "Save under another name"),
        ("link.csv", "Save under another name"),
        ("nowhere/results.csv", "Can't write"),
        ("earlier", "earlier.csv already exists"),
    ]:
        classified.fill(classified.ids.name, name)
        classified.tap("Save")
        assert classified.sees(message)
        assert classified.sees("Replace") == (name == "earlier")
    classified.tap("Keep it")
    assert (earlier.read_text(), reviews.read_text("cp1252")) == ("precious", REVIEWS)
    classified.tap("Save")
    classified.tap("Replace")
    assert len(saved(earlier)) == 5


def test_the_sheet_and_the_column_are_chosen_from_samples(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Poll")):
        sheet.append(["id", "question", "answer"])
        sheet.append([1, "it was an awful day", "it is a wonderful day"])
    book.save(tmp_path / "poll.xlsx")
    user.drop(tmp_path / "poll.xlsx")
    assert user.page.title == "Which sheet?"
    user.tap("Poll")
    assert user.sees("poll.xlsx has several columns") and not user.sees("--")
    user.tap("it is a wonderful day")
    assert shares(user) == {"positive": 1}
    user.tap(user.ids.text_column)
    user.tap("question")
    assert shares(user) == {"negative": 1}
    user.press("ctrl+s", "enter")
    assert openpyxl.load_workbook("poll-results.xlsx").active["D2"].value == "negative"


def test_a_subject_and_a_body_are_read_as_one_text(user, tmp_path):
    (tmp_path / "mail.csv").write_text("subject,body\nabout the hotel,it was an awful stay\n")
    user.drop(tmp_path / "mail.csv")
    user.tap("subject + body")
    assert user.page.job.worksheet.sheet.texts == ["about the hotel\nit was an awful stay"]
    user.tap(user.ids.text_column)
    user.tap("body")
    user.tap(user.ids.text_column)
    user.tap("Add subject")
    assert user.page.job.worksheet.sheet.texts == ["it was an awful stay\nabout the hotel"]


def test_a_folder_is_chosen_as_a_table(user, tmp_path):
    (tmp_path / "moods").mkdir()
    (tmp_path / "moods/positive.txt").write_text("wonderful\nawful\n")
    user.go("files")
    user.tap("Choose a file")
    user.tap("moods")
    user.tap("Use folder")
    assert user.sees("1 of 2 answers match")


def test_a_file_that_cannot_be_read_gives_a_message(user, tmp_path):
    (tmp_path / "scan.csv").write_bytes(b"%PDF-1.7 and so on")
    for name, message in [("scan.csv", "PDF"), ("gone.txt", "Can't read")]:
        user.drop(tmp_path / name)
        assert user.sees(message) and not user.sees("Save CSV")


def test_stop_keeps_the_rows_that_are_done_and_a_long_list_scrolls(launch, topics, tmp_path):
    from kivy.core.window import Window

    user = launch((800, 480), bundle=str(topics))
    words = list(user.library.predictor.classifier.vectors)[3:23]
    (tmp_path / "long.txt").write_text("".join(f"{word}\n" for word in words) * 5000)
    classifier, release, runs = user.library.predictor.classifier, threading.Event(), []
    answer = classifier.answer

    def held_after_the_first_run(texts):
        runs.append(texts)
        if len(runs) > 1:
            release.wait(30)
        return answer(texts)

    classifier.answer = held_after_the_first_run
    Window.dispatch("on_drop_file", bytes(tmp_path / "long.txt"), 0, 0)
    user.until(lambda: user.sees(f"{RUN} of 100,000 rows answered"))
    user.frames(3)
    user.tap("Stop", settle=False)
    release.set()
    user.settle()
    assert len(runs) == 2 and user.sees("of 100,000 rows answered") and user.sees("Save CSV")
    user.tap("Go on")
    assert sum(map(len, runs)) == 100_000
    assert shares(user)["14 other labels"] == 0.7
    user.tap("See rows")
    rows = user.ids.rows
    x, y = user.locate(rows)
    user.drag((x, y - 100), (x, y + 100))
    assert rows.offset >= 190 and not user.library.predictor.training_set.examples
    user.drag((x + rows.width / 2 - 10, y), (x + rows.width / 2 - 10, 1))
    assert user.rows()[-1].item.note.startswith("Row 100,000")
    user.tap(user.ids.label)
    user.tap(user.rows()[1])
    assert (user.page.title, len(set(user.titles()))) == ("5,000 rows", 1)


def test_a_rows_buttons_stay_put_and_save_waits_for_learning(launch, topics, tmp_path, monkeypatch):
    from wordmote_app.state import library

    (tmp_path / "rows.txt").write_text("kuvi kuvi kute\nkute kuvi kuvi !\n")
    user, release, train = launch(bundle=str(topics)), threading.Event(), library.train
    user.drop(tmp_path / "rows.txt")
    user.tap("See rows")
    before = [option.key for option in user.rows()[0].item.options]
    monkeypatch.setattr(library, "train", lambda *given: release.wait(60) and train(*given))
    user.tap(user.find("kute topic", user.rows()[0]), settle=False)
    user.until(lambda: user.sees("Learning…"))
    assert [option.key for option in user.rows()[0].item.options] == before
    user.navigator.back()
    user.frames(9)
    user.tap("Save CSV", settle=False)
    user.frames(9)
    user.tap(user.ids.confirm, settle=False)
    user.until(lambda: user.sees("as soon as it has learned"))
    release.set()
    user.settle()
    assert [row["prediction"] for row in saved("rows-results.csv")] == ["kute_topic"] * 2


def test_a_misread_file_is_read_again_in_another_encoding(user, tmp_path):
    (tmp_path / "mac.csv").write_text("text\na fine piñata\n", "mac-roman")
    user.drop(tmp_path / "mac.csv")
    user.tap("Wrong letters?")
    user.tap("a fine piñata")
    assert user.page.job.worksheet.sheet.texts == ["a fine piñata"]


def test_counts_appear_while_a_slow_device_is_still_answering(user, tmp_path, monkeypatch):
    from wordmote_app.state import worker, worksheet

    def slow(function, seconds):
        return lambda *arguments: time.sleep(seconds) or function(*arguments)

    monkeypatch.setattr(worker, "PROGRESS_SECONDS", 0)
    monkeypatch.setattr(worksheet, "RUN", 1)
    monkeypatch.setattr(worksheet, "answers", slow(worksheet.answers, 0.01))
    monkeypatch.setattr(worksheet.Worksheet, "summary", slow(worksheet.Worksheet.summary, 0.1))
    (tmp_path / "many.txt").write_text("a wonderful film\n" * 3000)
    user.go("files")
    user.tap("Choose a file")
    user.tap("many.txt", settle=False)
    user.until(lambda: user.sees("Tap a label to see its rows"))
    assert user.sees("of 3,000 rows answered")
    user.tap("Stop")
