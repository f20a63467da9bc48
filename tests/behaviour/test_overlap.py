"""The recipe keeps the behaviour suite and the test splits out of its training rows."""

import gzip
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

UNSEEN_KINDS = ("implied", "polite", "topic")
SUITE = [
    line.split("\t")
    for line in Path(__file__).with_name("suite.tsv").read_text("utf-8").splitlines()[1:]
]


@pytest.fixture(scope="module")
def recipe():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "assets" / "recipe")
        import overlap
        import written
    yield SimpleNamespace(overlap=overlap, rows=list(written.rows()))
    for name in ("corpus", "overlap", "written"):
        del sys.modules[name]


@pytest.fixture(scope="module")
def sieve(recipe, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for name in (*recipe.overlap.MEASURED, "imdb/test"):
        (data / name).parent.mkdir()
        row = f"label\ttext\npositive\tit does n't drag , says {name}\n"
        (data / f"{name}.tsv.gz").write_bytes(gzip.compress(row.encode()))
    return recipe.overlap.Sieve(data, ["a further barred text"])


def plain(text):
    return " ".join(re.sub(r"[.,!?;]", " ", text.lower()).split())


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("It doesn't drag, says sst2/test.", False),
        ("Well. IT DOESN\u2019T DRAG says dynasent-r1/dev! So there.", False),
        ("it doesn't drag, says imdb/test", False),
        ("Here is a further barred text, inside a row", False),
        ("the room was small but we adored it", False),  # six words of a longer case
        ("Slow service. Never again!", False),
        ("never again will I doubt them", True),
        ("it doesn't drag", True),
    ],
)
def test_what_overlaps(sieve, text, is_kept):
    assert sieve.bars(text) != is_kept


def test_no_written_row_that_is_kept_holds_a_case(recipe, sieve):
    def held(rows):
        lines = "".join(f"\n {plain(row.text)} \n" for row in rows)
        cases = (plain(text) for _, _, text in SUITE)
        return [c for c in cases if (f" {c} " if c.count(" ") > 1 else f"\n {c} \n") in lines]

    assert "i have no complaints" in held(recipe.rows)
    assert held(row for row in recipe.rows if not sieve.bars(row.text)) == []


def test_the_unseen_kinds_share_no_five_words_with_a_written_row(recipe):
    unseen = recipe.overlap.Barred((text for kind, _, text in SUITE if kind in UNSEEN_KINDS), run=5)
    assert [row.text for row in recipe.rows if row.text in unseen][:5] == []


def test_no_split_of_an_intent_set_reaches_the_encoder(recipe, tmp_path):
    for name, text in ("clinc150/train", "Where's my card?"), ("banking77/test", "top up failed"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(f"label\ttext\nx\t{text}".encode()))
    is_intent = recipe.overlap.intents(tmp_path)
    texts = ["wheres my card", "Top-up failed!", "where is my car"]
    assert list(map(is_intent, texts)) == [True, True, False]
