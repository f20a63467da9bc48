"""Viterbi's algorithm for the best path through a text's tags, as loops that Cython may compile.

Tag 0 is "no value". An odd tag begins a value, and the next one goes on with it.
"""

NEVER = -1e30


def best_path(
    scores: list[list[float]], moves: list[list[float]], beam: float
) -> tuple[float, list[int]]:
    """Its score and tags. `scores` are [token][tag], and `moves` [from][to].

    `beam` is the most that two moves differ by, so a tag further behind can't lead anywhere new.
    """
    before, count, sources = scores[0], len(moves), []
    for token in range(1, len(scores)):
        row, source, least = [NEVER] * count, [0] * count, max(before) - beam
        for tag in range(count):
            score, move = before[tag], moves[tag]
            if score >= least:
                for to in range(-1, count, 2):  # "no value", and each slot's first tag
                    _offer(row, source, to + (to < 0), tag, score, move)
            if tag:
                _offer(row, source, tag + tag % 2, tag, score, move)
        own = scores[token]
        for tag in range(count):
            score, gain = row[tag], own[tag]
            row[tag] = score + gain
        sources.append(source)
        before = row
    path = [before.index(max(before))]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return max(before), path[::-1]


def _offer(
    row: list[float], source: list[int], to: int, tag: int, score: float, move: list[float]
) -> None:
    gain, best = move[to], row[to]
    if score + gain > best:
        row[to], source[to] = score + gain, tag
