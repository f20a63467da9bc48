"""Teaches a finished encoder about commands, on a CPU. It is its own teacher for all else.

It learns to move opposite actions apart, to weigh the thing that is acted on, to bear mishearings,
and to give a text's form as cues, which take the place of the meaning's least important axes.
"""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import corpus
import desks
import numpy as np
import overlap
import torch
from hardware import DEVICE
from overlap import Sieve
from sequences import Batch, Sequences, fit, layers_and_words, with_unknowns
from torch import Tensor
from torch.nn import functional
from variation import Variation

from wordmote.bundle.reader import Bundle
from wordmote.commands.forms import FORMS
from wordmote.encoder import Encoder
from wordmote.learning import rejection
from wordmote.text.vocabulary import Vocabulary
from wordmote.vectors.table import Table
from wordmote_export.training.network import CodedTable
from wordmote_export.training.words import chunk_tokens

from . import student
from .grammar import Grammar, Pair, Said, natural_form
from .mishearing import Mishearing
from .targets import STOPS
from .texts import PUBLIC, tidy

NATURAL, PAIRS, OTHERS, LONGEST = 250_000, 90_000, 160_000, 160
VARIED = 200_000  # more natural texts, made from the requests among them
SHUFFLED = 0.25  # the share of texts that also come in any order, as a head's anchors are made
MISHEARD = 0.4  # the share of commands in which one word is: twice that of the plainest
PLAIN, THING, APART = 0.4, 0.25, 0.55  # a command's target: see _opposed
EPOCHS, RATES, BATCH_TEXTS, BATCH_TOKENS = 3.0, (8e-4, 5e-5), 256, 3072
FORM_WEIGHT, CUE_WEIGHT = 0.04, 1.0
FORM_SCALE = 1 / 400  # a form's cue is its logit times this: too small to sway a cosine
MEANINGS = 254 - len(FORMS)
CUES = (*FORMS, "negation", "opinion")
# Emoji that are answers get the codes of these words.
EMOJI = {"👍": "yep", "👌": "okay", "✅": "yes", "✔": "yes", "👎": "nope", "❌": "no", "🙅": "no"}


class Targets(NamedTuple):
    rows: Sequences
    outputs: Tensor  # the meaning at length 1, then the cues of negation and opinion
    forms: Tensor  # -100 where not known


def tuned(bundle: Bundle, targets: Targets) -> tuple[student.Encoder, list[str]]:
    """The encoder, with the forms' logits already scaled, and its words."""
    torch.manual_seed(0)
    encoder, words = student.of(bundle), list(Vocabulary(bundle))
    for weight in encoder.dense.state_dict().values():
        weight[MEANINGS:-2] = 0

    def loss(batch: Batch) -> Tensor:
        rows, mask = targets.rows.padded(batch)
        rows, forms = with_unknowns(rows, 0.003, len(words)), targets.forms[batch.places]
        with torch.autocast(DEVICE.type, torch.bfloat16):
            found = encoder(rows, mask[..., None].float(), MEANINGS).float()
        meanings, logits, cues = found.split([MEANINGS, len(FORMS), 2], 1)
        wanted, wanted_cues = targets.outputs[batch.places].float().split([MEANINGS, 2], 1)
        logits = logits * 10  # so that weights of the usual size can make them sure
        total = (meanings - wanted).square().sum() + CUE_WEIGHT * (
            cues - wanted_cues
        ).square().sum()
        total += FORM_WEIGHT * functional.cross_entropy(logits, forms, reduction="sum")
        return (total + 2e-5 * logits.square().sum()) / BATCH_TEXTS

    batches = targets.rows.shuffled(BATCH_TEXTS, BATCH_TOKENS, EPOCHS)
    fit(zip(layers_and_words(encoder), RATES, strict=True), batches, loss, "teaching commands")
    with torch.no_grad():
        for weight in encoder.dense.weight, encoder.dense.bias:
            weight[MEANINGS:-2] *= 10 * FORM_SCALE
    table = encoder.cpu().table
    assert isinstance(table, CodedTable)
    rows = [*range(len(words)), *(words.index(word) for word in EMOJI.values()), len(words)]
    table.codewords = torch.nn.Buffer(table.codewords[rows], persistent=False)
    return encoder.eval(), words + list(EMOJI)


def prepare(bundle: Bundle, data: Path, sieve: Sieve) -> Targets:
    chance, vocabulary, is_intent = random.Random(0), Vocabulary(bundle), overlap.intents(data)
    words, encoder = list(vocabulary), Encoder(bundle, "numpy")

    def is_usable(text: str) -> bool:
        return 1 < len(text) <= LONGEST and not (is_intent(text) or sieve.bars(text))

    def teacher(texts: list[str]) -> Tensor:
        places = {text: i for i, text in enumerate(dict.fromkeys(texts))}
        found = torch.from_numpy(np.delete(encoder.encode(places), np.s_[MEANINGS:-2], 1))
        found /= found[:, :MEANINGS].norm(dim=1, keepdim=True).clamp(1e-6)
        return found[[places[text] for text in texts]]

    prose = [tidy(text) for text in corpus.prose(data, *PUBLIC[:11])]
    messages = [tidy(text) for text, _ in zip(desks.messages(chance), range(20_000), strict=False)]
    natural = chance.sample([text for text in prose if len(text) <= LONGEST], NATURAL)
    natural += messages + desks.requests() * 3 + words
    common = _by_use(prose, words)
    vectors = Table(bundle).values(np.array(list(map(vocabulary.row, common)), np.intp))
    requests = [tidy(text) for text in corpus.prose(data, *PUBLIC[:5])]
    requests += (desks.requests() + rejection.requests()) * 30 + messages
    varied = Variation(common, vectors.astype(np.float32)).texts(requests, VARIED)
    grammar = Grammar(prose, words, chance)
    pairs = [grammar.pair() for _ in range(PAIRS)]
    pairs += (grammar.plain() for _ in range(PAIRS // 4))
    pairs += (grammar.garbled() for _ in range(PAIRS // 16))
    others = [Said(text, natural_form(text)) for text in natural]
    others += [Said(text, None) for text in varied]
    others += [grammar.other() for _ in range(OTHERS)]
    outputs = torch.cat([_opposed(pairs, teacher), teacher([said.text for said in others])])

    misheard = Mishearing(common, grammar.action_words, chance)
    said = []
    for pair in pairs:
        for (text, form), (opposite, _) in (pair.said, pair.said[::-1]):
            if pair.axis and chance.random() < MISHEARD * (1 + (text in pair.plain)):
                text = misheard(text, telling=set(text.split()) - set(opposite.split()))
            said.append(Said(text, form))
    said += others
    is_read = outputs.any(1).tolist()
    kept_rows = [i for i, (text, _) in enumerate(said) if is_read[i] and is_usable(text)]
    again = chance.sample(kept_rows, int(SHUFFLED * len(kept_rows)))
    bags = [said[i].text.split() for i in again]
    said = [said[i] for i in kept_rows]
    said += [Said(" ".join(chance.sample(bag, len(bag))), None) for bag in bags]
    kept_rows += again
    places = {word: i for i, word in enumerate(words)}
    tokens_of = chunk_tokens(places)

    def encode(some: list[str]) -> list[list[int]]:
        found = (tokens_of(text + chance.choice(STOPS)) or [""] for text in some)
        return [[places.get(token, len(words)) for token in tokens] for tokens in found]

    forms = torch.tensor([FORMS.index(form) if form else -100 for _, form in said])
    rows = Sequences([text for text, _ in said], encode)
    return Targets(rows, outputs[kept_rows].half().to(DEVICE), forms.to(DEVICE))


def _by_use(texts: list[str], words: list[str]) -> list[str]:
    counts = Counter(word for text in texts for word in text.split())
    return sorted(words, key=lambda word: -counts[word])


def _opposed(pairs: list[Pair], teacher: Callable[[list[str]], Tensor]) -> Tensor:
    """What a pair has in common, with more of its thing, plus or minus its axis."""
    said = teacher([said.text for pair in pairs for said in pair.said]).unflatten(0, (-1, 2))
    plain = teacher([text for pair in pairs for text in pair.plain]).unflatten(0, (-1, 2))
    cues, said, plain = said[..., MEANINGS:], said[..., :MEANINGS], plain[..., :MEANINGS]
    names = {axis: i for i, axis in enumerate(dict.fromkeys(pair.axis for pair in pairs))}
    which = torch.tensor([names[pair.axis] for pair in pairs])
    axes = torch.zeros(len(names), MEANINGS).index_add(0, which, plain[:, 0] - plain[:, 1])
    axes = functional.normalize(axes)[which] * torch.tensor([[bool(p.axis)] for p in pairs])
    things = teacher([pair.thing for pair in pairs])[:, :MEANINGS]
    shared = (1 - PLAIN) * said.mean(1) + PLAIN * plain.mean(1) + THING * things
    shared = functional.normalize(shared - axes * (shared * axes).sum(1, keepdim=True))
    meanings = shared[:, None] + APART * torch.stack([axes, -axes], 1)
    return torch.cat([functional.normalize(meanings, dim=2), cues], 2).flatten(0, 1)
