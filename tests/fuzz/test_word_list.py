"""Word lists that inflate as they should and hold anything at all. An input is such a list."""

import numpy as np

from wordmote import BundleError
from wordmote.bundle import writer
from wordmote.bundle.reader import Bundle
from wordmote.text.tokens import Tokeniser
from wordmote.text.vocabulary import Vocabulary

from .mutation import mutated

SEEDS = [
    "!\nin\ninform\ninformation\nservice\nservices\nsé\n好".encode(),
    b"im\nim\n\n\nse\xff\xfe\nservice\0\nse" + b"r" * 40 + b"\n\xed\xa0\x80\nA",
]
TEXT = "im in sercive infrmaton Services seeerv sé 好 \ud800 !"


def check(data, _=None):
    """Every row that the tokeniser gives is in the table."""
    lines = data.split(b"\n")[:100]
    parts = writer.integer_parts([f"w{n}" for n in range(len(lines))], np.ones((len(lines), 1)), 0)
    block = writer.deflated(b"\n".join(lines))
    parts.tensors["vocabulary.blocks"] = block
    parts.tensors["vocabulary.firsts"] = np.frombuffer(lines[0], np.uint8)
    parts.tensors["vocabulary.offsets"] = np.array([0, len(block)], "<u4")
    try:
        plain, indexed = (Tokeniser(Vocabulary(Bundle(writer.serialise(parts)))) for _ in range(2))
        indexed.build_index()
    except BundleError:
        return False
    text = f"{TEXT} {data.decode(errors='replace')}"
    rows = plain.rows(text) + indexed([text]).rows.tolist()
    assert min(rows) >= 0 and max(rows) <= len(lines)
    return True


def test_any_word_list_gives_rows_in_the_table():
    assert all(map(check, mutated(SEEDS, 200)))
