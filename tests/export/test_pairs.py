import openpyxl
import pytest

from wordmote import InputError
from wordmote.tables.reading import Reading
from wordmote_export.pairs import read_pairs

FORMS = {
    "clean.csv": "word1,word2,score\nold,new,1.5\nfast,quick,9\n",
    "decimal-commas.csv": "Word 1;Word 2;Human (mean)\nold;new;1,5\nfast;quick;9\n",
    "bare-decimal-commas.csv": "old;new;1,5\nfast;quick;9,0\n",
    "bird.tsv": "pair\tterm1\tterm2\trelatedness score\n-\told\tnew\t1.5\n-\tfast\tquick\t9\n",
    "simlex.txt": "word1\tword2\tPOS\tSimLex999\nold\tnew\tA\t1.5\nfast\tquick\tA\t9\n",
    "comments.tsv": "# A set of pairs\nold\tnew\t1.5\nfast\tquick\t9\n",
    "spaces.txt": "old new 1.5\n\nfast quick 9\n",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, name):
    (tmp_path / name).write_text(FORMS[name])
    assert read_pairs(tmp_path / name) == [("old", "new", 1.5), ("fast", "quick", 9.0)]


def test_a_header_of_other_names_is_told_by_the_scores_under_it(tmp_path):
    (tmp_path / "p.csv").write_text("a,b,gold\nold,new,1.5\nfast,quick,9\n")
    assert len(read_pairs(tmp_path / "p.csv")) == 2


@pytest.mark.parametrize("row", ["a,b,nan", "a,b,high", "a,b,", ",b,1"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "p.csv").write_text(f"word1,word2,score\nold,new,1.5\n{row}\n")
    with pytest.raises(InputError, match="row 3 should be two terms and a number"):
        read_pairs(tmp_path / "p.csv")


def test_columns_of_other_names_are_listed_and_can_be_chosen(tmp_path):
    (tmp_path / "p.csv").write_text("a,b,sd,gold\nold,new,0.1,1.5\nfast,quick,0.2,9\n")
    with pytest.raises(InputError, match=r"--column 1,2,3.*4 \(gold: 1.5 \| 9\)"):
        read_pairs(tmp_path / "p.csv")
    assert read_pairs(tmp_path / "p.csv", Reading("1, b, 4"))[1] == ("fast", "quick", 9.0)


def test_a_workbooks_score_is_read_in_full_however_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in ["word1", "word2", "score"], ["old", "new", 0.125], ["fast", "quick", 0.9]:
        book.active.append(row)
    book.active["C2"].number_format = "0%"
    book.save(tmp_path / "p.xlsx")
    assert read_pairs(tmp_path / "p.xlsx")[0] == ("old", "new", 0.125)
