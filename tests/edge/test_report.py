"""The report's page, and the dates that it reads."""

import csv
import random
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pytest

import wordmote
from wordmote.cli import main
from wordmote.inbox.report import report
from wordmote.inbox.summary import summarise
from wordmote.inbox.trends import Calendar
from wordmote.tables import Question
from wordmote.tables.dates import read_dates

MONDAY = date(2025, 3, 3)
MARKUP = '</blockquote><script>document.title="x"</script><img src=a.png> & "b"'


@pytest.fixture(scope="module")
def rows(sample):
    with open(sample, encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def write(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return str(path)


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-03-04", "2025-03-04T23:30:00-08:00", "2025-03-04 09:12:00 UTC", "2025/03/04"),
        *(
            "20250304",
            "4 March 2025",
            "March 4th, 2025",
            "Mar 4, 2025 9:12 AM",
            "04/Mar/25 9:12 PM",
        ),
        *("Tue, 4 Mar 2025 09:12:00 +0000", "04.03.2025", " 4.3.25 09:12", "4-Mar-25", "45720"),
        *("1741079520", "1741079520000", "Tuesday 4 March 2025 at 09:12 PST"),
        *("Tuesday, the 4th of March, 2025", "4.3.2025 09.12"),
    ],
)
def test_dates_as_people_write_them(cell):
    assert read_dates([cell]) == [date(2025, 3, 4)]


def test_what_is_no_date():
    cells = ["", "n/a", "soon", "12", "09:12", "4 March", "31/02/2025", "1" * 70, "0001-01-01"]
    assert read_dates(cells) == [None] * len(cells)


def test_one_date_settles_the_order_for_its_column():
    assert read_dates(["03/04/2025", "13/04/2025", "2025/03/04"])[::2] == [
        date(2025, 4, 3),
        date(2025, 3, 4),
    ]
    assert read_dates(["3/4/25 9:00", "4/13/25 9:00"])[0] == date(2025, 3, 4)
    for cells in ["03/04/2025", "05/05/2025"], ["13/04/2025", "04/13/2025"]:
        with pytest.raises(Question, match="--date-order day-first"):
            read_dates(cells)


def test_the_command_asks_about_dates_and_takes_the_answer(tmp_path, capsys):
    cells = [["n", "Solved", "Due", "text"], [45000, "03/04/2025", "1 May 2025", "where is it"]]
    command = ["report", "-f", write(tmp_path / "a.csv", cells), "-o", str(tmp_path / "a.html")]
    assert main(command) == 1 and "several columns of dates" in capsys.readouterr().err
    command += ["--date-column", "solved"]
    assert main(command) == 1 and "--date-order" in capsys.readouterr().err
    assert not (tmp_path / "a.html").exists()
    assert main([*command, "--date-order", "month-first"]) == 0
    assert "4 Mar 2025" in (tmp_path / "a.html").read_text()


def test_a_workbooks_dates_leave_no_doubt(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["when", "text", "team"])
    for team in "Billing", "billing ", None:
        book.active.append([datetime(2025, 3, 4, 9), "I was charged twice", team])
        book.active.cell(book.active.max_row, 1).number_format = "mm/dd/yy"
    book.save(path := str(tmp_path / "a.xlsx"))
    flags = ["--column", "text", "--label-column", "team"]
    assert main(["report", "-f", path, *flags, "-o", str(tmp_path / "a.html")]) == 0
    page = (tmp_path / "a.html").read_text()
    assert "4 Mar 2025" in page and "2 of 3 messages" in page and "1 (33%)" in page


def test_the_figures_of_each_label():
    texts = ["I love it, wonderful", "awful, I hate it", "terrible and rude", "", "这是什么"]
    dates = [MONDAY - timedelta(1), MONDAY, MONDAY + timedelta(14), None, MONDAY]
    whole, groups, calendar = summarise(texts, [["b"], ["a", "b"], ["b"], [], []], dates, id)
    assert [(group.name, group.size) for group in groups] == [("b", 3), ("a", 1), (None, 2)]
    assert groups[0].sentiment == {"positive": 1, "negative": 2} and whole.sentiment[None] == 2
    assert groups[0].weekly == [1, 1, 0, 1] and whole.weekly == [1, 2, 0, 1]
    assert calendar.undated == 1 and groups[1].typical == [texts[1]]


def test_only_a_share_that_grows_is_rising():
    chance = random.Random(0)
    days = [chance.randrange(90) for _ in range(3000)] + [89] * 600  # and one busy day
    labels = np.array([chance.randrange(20) for _ in days] + [3] * 60)
    days += [chance.randrange(84, 90) for _ in range(60)]
    slips = [date(2052, 1, 1), date(1970, 1, 1)]
    calendar = Calendar([MONDAY + timedelta(day) for day in days] + slips)
    assert [n for n in range(20) if calendar.rise(np.flatnonzero(labels == n))] == [3]
    assert len(calendar.mondays) == 13 and calendar.undated == 2


def test_columns_of_other_lengths_are_refused():
    with pytest.raises(wordmote.InputError, match="1 texts but 2 labels"):
        report(["a"], ["x", "y"])


def test_the_command_counts_a_bundles_answers_without_torch(rows, tmp_path):
    classifier = wordmote.learn(*zip(*rows, strict=True))
    classifier.save(bundle := str(tmp_path / "a.mote"))
    texts = [text for text, _ in rows] + ["xqzv wkrtp"] * 4
    path, page = write(tmp_path / "a.csv", zip(["text", *texts])), tmp_path / "a.html"
    program = "import sys; sys.modules['torch'] = None; from wordmote.cli import main; exit(main())"
    command = [sys.executable, "-c", program, "report", "-f", path, "--bundle", bundle, "-o", page]
    assert "no trend" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    answers = classifier.answer(texts).labels
    for label in "billing", None:
        said = f'{label or "No label"}</h3><p class="note">{answers.count(label)} of 214 messages'
        assert said in page.read_text()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_in_a_browser_text_stays_text_and_nothing_is_fetched(rows, tmp_path):
    sync_playwright = pytest.importorskip("playwright.sync_api").sync_playwright  # not on ARM
    texts, labels = map(list, zip(*rows, (MARKUP, MARKUP), ("a" * 900, "b" * 90), strict=True))
    dates = [MONDAY + timedelta(5 * i) for i in range(len(texts))]
    (path := tmp_path / "a.html").write_text(report(texts, labels, dates, "</title>" + MARKUP))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()] and page.title() == "</title>" + MARKUP
        assert page.locator("script, img").count() == 0
        for kind in "h3", "blockquote", "td a":
            assert MARKUP in page.locator(kind).all_inner_texts()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_quotes_give_away_no_address_or_number():
    text = "Call 07700 900112 or Jo.Lee@example.com on card 4111 1111 1111 1112, PIN 7391 and $25"
    page = report([f"{text}\n\nRegards,\nJo Lee"], ["billing"])
    assert "Call ##### ###### or [address] on card #### #### #### ####, PIN #### and $25<" in page


def test_topics_that_were_renamed_keep_their_names(tmp_path):
    (tmp_path / "in.csv").write_text("text,topic\nWhere is my parcel?,Slow post\nIt broke,\n")
    assert main(["report", "-f", str(tmp_path / "in.csv"), "-o", str(tmp_path / "r.html")]) == 0
    page = (tmp_path / "r.html").read_text()
    assert ">Slow post<" in page and ">No topic<" in page
