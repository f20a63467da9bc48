"""The encoder's words."""

from collections import Counter

from wordmote.text import lexicon, rules
from wordmote_export.training.words import chunk_tokens

CANDIDATES, KEPT = 60_000, 42_500


def most_useful(words: list[str], texts: list[str]) -> list[int]:
    """Ranks in `words`, chosen by their order and by the texts' counts together.

    Left out are foreign words, which would pass for English, and those that can be made from parts.
    """
    ranks = [
        rank
        for rank, word in enumerate(words)
        if (word.isalpha() or rank < 5000)
        and rules.tokens(word, {word}) == [word]
        and lexicon.entry(word.encode()) != lexicon.FOREIGN
    ][:CANDIDATES]
    tokens_of = chunk_tokens({words[rank] for rank in ranks})
    counts = Counter(token for text in texts for token in tokens_of(text))
    total = counts.total()
    return sorted(ranks, key=lambda r: -0.1 / (r + 10) - 0.3 * counts[words[r]] / total)[:KEPT]
