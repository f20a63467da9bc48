import csv
import threading

import pytest

from wordmote.bundle import Bundle

REVIEWS = "id;Review\n1;wonderful\n2;awful\n3;a great café\n4;\n5;=1+1\n"


@pytest.fixture
def reviews(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(REVIEWS, "cp1252")
    return path


@pytest.fixture
def classified(user, reviews):
    user.go("files")
    user.tap("Choose a file")
    user.tap("reviews.csv")
    return user


def counts(user):
    return {
        name: int(figure.split()[0].replace(",", "")) for name, figure in user.bars(user.ids.chart)
    }


def test_a_csv_is_charted_and_saved_with_its_own_columns(classified, tmp_path):
    assert sum(counts(classified).values()) == 5
    assert counts(classified)["positive"] >= 2
    assert classified.sees("Windows-1252")
    classified.tap("Save CSV")
    classified.tap("Save")
    with open(tmp_path / "reviews-results.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == list("12345")
    assert [row["prediction"] for row in rows[:4]] == ["positive", "negative", "positive", ""]
    assert [rows[2]["Review"], rows[4]["Review"]] == ["a great café", "'=1+1"]
    assert classified.app.notice == "Saved reviews-results.csv."


def test_an_existing_file_is_replaced_only_when_asked(classified, tmp_path):
    earlier = tmp_path / "earlier.csv"
    earlier.write_text("precious")
    classified.pick("Save CSV", "earlier")
    assert classified.sees("earlier.csv already exists")
    classified.tap("Keep it")
    assert earlier.read_text() == "precious"
    classified.tap("Save")
    classified.tap("Replace")
    assert "wonderful,positive" in earlier.read_text("utf-8-sig")


def test_the_input_is_never_replaced(classified, reviews):
    classified.pick("Save CSV", reviews)
    classified.tap("Replace")
    assert "is also an input" in classified.app.notice
    assert reviews.read_text("cp1252") == REVIEWS


def test_a_failed_save_keeps_the_results(classified):
    classified.pick("Save CSV", "nowhere/results.csv")
    assert "Can't write" in classified.app.notice
    assert classified.sees("Save CSV")


def test_the_user_is_asked_when_the_text_column_is_not_clear(user, tmp_path):
    (tmp_path / "poll.csv").write_text("before,after\nawful,wonderful\nterrible,great\n")
    user.go("files")
    user.pick("Choose a file", "poll.csv")
    assert user.sees("Which column")
    user.tap("after")
    assert counts(user) == {"positive": 2}
    user.tap("before")
    assert counts(user) == {"negative": 2}


def test_a_file_that_cannot_be_read_gives_a_message(user, tmp_path):
    (tmp_path / "scan.csv").write_bytes(b"%PDF-1.7 and so on")
    user.go("files")
    for name, message in [("scan.csv", "is not a text file"), ("gone.txt", "Can't read")]:
        user.pick("Choose a file", name)
        assert user.sees(message)
        assert not user.sees("Save CSV")


def test_a_long_file_shows_progress_and_can_be_cancelled(launch, topics, tmp_path):
    from kivy.core.window import Window

    user = launch(bundle=Bundle(topics))
    (tmp_path / "long.txt").write_text("kuvi kuvi kuvi\n" * 100_000)
    classifier, release, batches = user.app.library.classifier, threading.Event(), []
    classify_many = classifier.classify_many

    def held_after_the_first_batch(texts):
        batches.append(len(texts))
        if len(batches) > 1:
            release.wait(30)
        return classify_many(texts)

    classifier.classify_many = held_after_the_first_batch
    Window.dispatch("on_drop_file", bytes(tmp_path / "long.txt"), 0, 0)
    user.until(lambda: user.sees(f"{batches[0]:,} rows") if batches else False)
    assert 0 < user.app.page.progress < 1
    user.frames(3)
    user.tap("Cancel", settle=False)
    release.set()
    user.settle()
    assert len(batches) == 2
    assert user.sees("Choose a file")
    assert not user.sees("Save CSV")


def test_many_labels_are_folded_into_one_bar_until_asked_for(launch, topics, tmp_path):
    user = launch(bundle=Bundle(topics))
    (tmp_path / "all.txt").write_text(
        "\n".join([*list(user.app.library.classifier.vectors)[:60], "zzqx"])
    )
    user.go("files")
    user.pick("Choose a file", "all.txt")
    assert (counts(user)["50 other labels"], counts(user)["No answer"]) == (50, 1)
    user.tap("Show more labels")
    assert list(counts(user).values()) == [1] * 61
