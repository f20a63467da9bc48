import csv

import pytest

from wordmote.cli import main


@pytest.fixture
def taught(launch, mail_file):
    user = launch((360, 640))
    user.go("teach")
    user.tap("Start from a spreadsheet")
    user.tap("mail.csv")
    return user


def examples(user):
    return dict(user.library.predictor.training_set.examples)


def delete(user, button):
    user.tap(button)
    user.tap(user.rows()[1])


def test_a_classifier_is_made_tried_and_saved_by_keys_alone(launch, mail, tmp_path, capsys):
    user = launch()
    user.press("ctrl+2")
    user.reach("Make a classifier")
    user.press("enter")
    user.enter("My mail", "billing", "delivery")
    assert user.sees("only the labels' names") and user.sees("Needs examples")
    for label in ("billing", "delivery"):
        user.reach(label)
        user.press("enter")
        user.enter(*mail[label])
        user.press("escape")
    user.press("ctrl+s", "enter", "enter")
    assert user.navigator.notice == "Saved My-mail.mote."
    assert main(["classify", "my parcel has not arrived", "--bundle", "My-mail.mote"]) == 0
    assert capsys.readouterr().out.startswith("delivery")
    user.press("ctrl+1")
    user.type("they charged my card twice")
    assert user.answer.headline == "billing"
    assert launch().classify("where is my package") == "delivery"


def test_a_spreadsheet_is_learned_and_a_wrong_row_is_put_right(taught, tmp_path):
    assert taught.page.headline.endswith("% right")
    text = "my parcel has not been delivered"
    (tmp_path / "more.csv").write_text(f"a,b,c\n{text},LOGIN,x\nreset my login,login,y\n")
    taught.pick("Add examples from", "more.csv")
    while taught.page.title != "Teach":  # The reader's questions.
        taught.tap({"Which row has names?": "a | b", "Which is the label?": "b"}[taught.page.title])
    assert examples(taught)[text] == ("login",)
    taught.tap(next(found for found in taught.texts() if found.endswith(" wrong")))
    view = next(view for view in taught.rows() if view.item.title == text)
    taught.tap(taught.find("delivery", view))
    assert examples(taught)[text] == ("delivery",)
    assert text not in taught.titles()


def test_every_edit_can_be_undone(taught, launch):
    before = taught.library.predictor.training_set
    taught.tap("login")
    taught.tap("reset my password")
    taught.fill(taught.ids.text, "reset my PIN")
    taught.tap("Save")
    taught.tap("I cannot log in")
    taught.tap("Delete")
    assert taught.titles()[0] == "reset my PIN" and taught.sees("4 examples")
    taught.tap("Rename")
    taught.fill(taught.ids.name, "account")
    taught.tap("OK")
    assert taught.library.predictor.classifier.labels == ["account", "billing", "delivery"]
    taught.tap("billing")
    delete(taught, "Delete")
    assert taught.library.predictor.classifier.labels == ["account", "delivery"]
    delete(taught, "Delete this classifier")
    assert taught.shell.in_use == "Sentiment"
    assert not list(taught.library.store.folder.iterdir())
    assert not taught.shell.can_undo, "Undo would reach another classifier"
    taught.tap("Undo")
    for _ in range(4):
        taught.tap(taught.shell.ids.undo)
    assert taught.navigator.notice == "Undone: saved “reset my PIN” as login."
    taught.tap(taught.shell.ids.redo)
    assert "reset my PIN" in examples(taught)
    taught.press("ctrl+z")
    assert not taught.app.context.teacher.bin.contents()
    assert (
        taught.library.predictor.training_set == launch().library.predictor.training_set == before
    )


def test_examples_are_exported_but_not_over_their_source(taught, mail_file):
    source = mail_file.read_text()
    taught.pick("Export the examples", "mail.csv")
    assert taught.sees("Save under another name") and not taught.sees("Replace")
    taught.fill(taught.ids.name, "out")
    taught.tap("Save")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == list(csv.reader(source.splitlines()))
    assert mail_file.read_text() == source


def test_a_change_made_in_another_window_is_kept(taught):
    (file,) = taught.library.store.folder.iterdir()
    store = taught.library.store
    store.write(file, store.read(file).with_label("elsewhere"))
    taught.fill(taught.ids.label, "here")
    taught.press("enter")
    assert store.read(file).labels[-2:] == ("elsewhere", "here")


def test_an_example_too_long_for_its_line_gets_a_larger_box(taught):
    taught.tap("login")
    taught.fill(taught.ids.text, letter := "Dear team, I cannot sign in. " * 10 + "Thanks")
    taught.type("!")
    taught.tap("Save")
    assert examples(taught)[letter + "!"] == ("login",)
    assert taught.sees("…") and not taught.ids.text.text


def test_what_was_slow_to_learn_is_kept_until_it_changes(launch, mail_file, monkeypatch):
    from wordmote_app.state import library

    monkeypatch.setattr(library, "SLOW", 15)
    user = launch()
    user.go("teach")
    user.pick("Start from a spreadsheet", mail_file)
    with monkeypatch.context() as patch:
        patch.setattr(library, "train", None)
        user = launch()
        assert user.classify("my parcel has not arrived") == "delivery"
    user.go("teach")
    assert user.page.headline.endswith("% right")
    user.tap("login")
    delete(user, "Delete")
    assert [path.suffix for path in user.library.store.folder.iterdir()] == [".json"]


def test_no_double_tap_deletes_and_the_bin_outlasts_a_restart(launch, mail_file):
    from wordmote_app.widgets.keyboard import Key

    user = launch((800, 480), touch_screen=True)
    user.go("teach")
    user.tap("Start from a spreadsheet")
    user.tap("mail.csv")
    before = examples(user)
    user.tap("login")
    user.tap(user.ids.text.field)
    user.double_tap(next(key for key in user.widgets(Key) if key.name == "hide"))
    user.double_tap("Delete")
    assert user.page.title == "Delete" and examples(user) == before
    user.tap(user.rows()[1])
    user.double_tap("Undo")
    assert examples(user) == before
    user.tap("Redo")
    delete(user, "Delete this classifier")

    user = launch((800, 480))
    user.go("teach")
    for title in ("“login” from “mail”", "“mail”"):
        user.tap("Bin")
        user.tap(user.find("Restore", user.rows()[user.titles().index(title)]))
    assert (user.shell.in_use, examples(user)) == ("mail", before)
    delete(user, "Delete this classifier")
    user.tap("Bin")
    delete(user, "Delete")
    assert user.sees("The bin is empty") and not list(mail_file.parent.glob("home/**/*.*.json"))


def test_pasted_lines_are_examples_and_typing_is_kept_on_back(taught):
    taught.tap("login")
    taught.fill(taught.ids.text, "locked out\r\nno reset mail\n\nmy PIN is blocked\n")
    taught.type("my account is frozen")
    taught.tap(taught.shell.ids.back)
    taught.tap("login")
    taught.tap("locked out")
    taught.fill(taught.ids.text, "locked out again")
    taught.tap(taught.shell.ids.back)
    new = ["locked out again", "my account is frozen", "my PIN is blocked", "no reset mail"]
    assert taught.titles()[:4] == new


def test_an_example_that_only_looks_wrong_is_confirmed_for_good(taught, launch):
    taught.tap("login")
    taught.fill(taught.ids.text, text := "my parcel has not been delivered")
    taught.tap(taught.shell.ids.back)
    taught.tap(next(found for found in taught.texts() if found.endswith(" wrong")))
    taught.tap(taught.find("login", taught.rows()[taught.titles().index(text)]))
    assert text not in taught.titles()
    library = launch().library
    assert library.report.suspects and text not in dict(list(library.doubts()))


def test_an_imports_report_stays_and_a_misread_file_is_read_again(taught, tmp_path):
    (tmp_path / "mac.csv").write_text("text,label\nPeña is locked out,login\nhello,\n", "mac-roman")
    taught.pick("Add examples from", "mac.csv")
    taught.go("words")
    taught.go("teach")
    assert taught.sees("Skipped 1 of 2 rows")
    taught.tap("Wrong letters?")
    taught.tap("Peña is locked out")
    assert list(examples(taught))[15:] == ["Peña is locked out"]
    taught.tap(taught.ids.close_report)
    assert not taught.sees("Skipped")
    (tmp_path / "vectors.jsonl").write_text('{"text": "hello", "label": [0, 1]}\n' * 2)
    taught.pick("Add examples from", "vectors.jsonl")
    assert taught.ids.report.text.startswith("Nothing was read. The labels in vectors.jsonl")


def test_one_file_carries_a_classifier_and_its_examples(taught, launch, tmp_path, monkeypatch):
    sent = taught.library.predictor.training_set
    taught.tap("Save as file")
    taught.tap("With its examples")
    taught.tap("Save")
    assert taught.sees("It holds your 15 examples")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "colleague"))
    colleague = launch()
    colleague.drop(tmp_path / "mail-with-examples.zip")
    assert colleague.library.predictor.training_set == sent
    (tmp_path / "cut.zip").write_bytes((tmp_path / "mail-with-examples.zip").read_bytes()[:-99])
    colleague.drop(tmp_path / "cut.zip")
    assert colleague.sees("cut.zip is not a classifier")


def test_undo_stops_short_of_the_classifier_itself(taught):
    taught.fill(taught.ids.label, "returns")
    taught.press("enter", "ctrl+z", "ctrl+z")
    assert len(examples(taught)) == 15 and not taught.shell.can_undo
    taught.tap(taught.shell.ids.redo)
    assert "returns" in taught.library.predictor.labels
