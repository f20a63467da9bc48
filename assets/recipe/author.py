"""New texts of every kind, from GPT-2 fine-tuned to write a text of a given kind on given words.

A small model gets close to its teacher only on far more text than the public sets hold. Choosing
the words also shows it rare ones, and each kind of text on subjects that its own set lacks.
"""

import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import corpus
import desks
import numpy as np
import overlap
import torch
import transformers
import written
from hardware import DEVICE, HALF, autocast, joined, kept
from numpy.typing import NDArray
from overlap import Sieve
from sequences import Batch, Sequences, fit, pieces
from torch import Tensor
from tqdm import tqdm
from variation import FUNCTION_WORDS

MODEL = "openai-community/gpt2"
LINE_END = 198  # its token
# For each kind: how many examples the model reads, and its share of the new texts.
KINDS = {
    "ask": (9_000, 20),
    "desk": (14_000, 7),
    "dialogue": (22_000, 5),
    "question": (20_000, 6),
    "example": (14_000, 3),
    "comment": (30_000, 8),
    "tweet": (26_000, 7),
    "angry tweet": (14_000, 6),
    "critic": (24_000, 15),
    "film": (16_000, 2),
    "goods": (24_000, 4),
    "app": (12_000, 2),
    "restaurant": (22_000, 11),
    "service": (16_000, 9),
}
TEXTS, RATE, TEMPERATURE = 2_600_000, 2e-4, 0.85
LONGEST, AT_ONCE = 42, 16_384  # tokens of a new text; texts


def texts(data: Path, work: Path, words: list[str], sieve: Sieve) -> dict[str, list[str]]:
    """By kind. `words` come by falling frequency."""
    return kept(work / "generated.pt", lambda: _generated(examples(data, sieve), words))


def examples(data: Path, sieve: Sieve) -> dict[str, list[str]]:
    tweets = corpus.pairs(data, "tweeteval/train")
    dining = [row.text for row in corpus.restaurants(data)[0]]
    dining += [row.text for row in written.read(written.DEV.with_name("places.txt"))]
    dining += [row.text for row in written.read(written.DEV.with_name("eating.txt"))]
    found = {
        "ask": desks.requests(),
        "desk": list(islice(desks.messages(random.Random(0)), KINDS["desk"][0])),
        "dialogue": corpus.prose(data, "sgd", "multidogo", "taskmaster"),
        "question": corpus.prose(data, "questions", "nq"),
        "example": corpus.prose(data, "wordnet-examples"),
        "comment": [text for _, text in corpus.pairs(data, "goemotions28/train")],
        "tweet": [text for label, text in tweets if label != "negative"],
        "angry tweet": [text for label, text in tweets if label == "negative"],
        "critic": [text for _, text in corpus.pairs(data, "sst5/train")],
        "film": corpus.prose(data, "imdb/train"),
        "goods": corpus.prose(data, "amazon-electronics/all", "amazon-kitchen/all"),
        "app": corpus.prose(data, "app-reviews/all"),
        "restaurant": dining * 4 + corpus.prose(data, "cebab/train"),
        "service": [row.text for row in written.texts()],
    }
    chance, is_intent = random.Random(0), overlap.intents(data)
    for kind, some in found.items():
        some = [" ".join(text.split()) for text in some if len(text) < 200]
        count = KINDS[kind][0]
        some = chance.sample(some, count, counts=[count // len(some) + 1] * len(some))
        found[kind] = [text for text in some if not (sieve.bars(text) or is_intent(text))]
    return found


def _generated(examples: dict[str, list[str]], words: list[str]) -> dict[str, list[str]]:
    torch.manual_seed(0)
    chance, content = random.Random(0), [word for word in words[FUNCTION_WORDS:] if word.isalpha()]
    is_content, every = set(content), [text for some in examples.values() for text in some]

    def some_words(text: str, chance: random.Random) -> list[str]:
        found = [word for word in re.findall(r"\w+", text.lower()) if word in is_content]
        return chance.sample(found, min(len(found), chance.choice([0, 1, 1, 1, 2, 2, 3])))

    def prompts(run: slice) -> list[str]:
        chance, found = random.Random(run.start), []
        shares = [share for _, share in KINDS.values()]
        for kind in chance.choices([*KINDS], shares, k=run.stop - run.start):
            source = chance.choice([examples[kind], examples[kind], every])
            chosen = some_words(chance.choice(source), chance)
            if len(chosen) < 2 and chance.random() < 0.6:
                chosen.append(content[int(len(content) * chance.random() ** 4)])
            found.append(_prompt(kind, chosen))
        return found

    model = _fine_tuned(
        [
            f"{_prompt(kind, some_words(text, chance))}{text}\n"
            for kind, some in examples.items()
            for text in some
        ]
    )
    asked = joined(prompts, TEXTS)
    ids = _continued(model.to(HALF), Sequences(asked, pieces(MODEL, 32)))
    tokeniser = transformers.AutoTokenizer.from_pretrained(MODEL).backend_tokenizer
    lines = joined(lambda run: tokeniser.decode_batch(ids[run].tolist()), len(ids))
    found: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for prompt, line in zip(asked, lines, strict=True):
        found[prompt.partition(":")[0]].append(line.strip())
    return {kind: [*filter(None, dict.fromkeys(some))] for kind, some in found.items()}


def _prompt(kind: str, words: list[str]) -> str:
    return " ".join([f"{kind}:", *words]) + "\n"


def _fine_tuned(examples: list[str]) -> torch.nn.Module:
    rows = Sequences(examples, pieces(MODEL, 72))
    model = transformers.AutoModelForCausalLM.from_pretrained(
        MODEL,
        activation_function="gelu_pytorch_tanh",  # the same function, in one kernel
    )
    model.to(DEVICE).train()

    def loss(batch: Batch) -> Tensor:
        ids, mask = rows.padded(batch)
        past_prompt = (ids == LINE_END).cumsum(1)[:, :-1] > 0
        with autocast():
            logits = model(ids[:, :-1], use_cache=False).logits
        wanted = ids[:, 1:].masked_fill(~(mask[:, 1:] & past_prompt), -100)
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), wanted.flatten())

    fit([(model.parameters(), RATE)], rows.shuffled(256, 6000, 1), loss, "teaching the author")
    return model.eval()


@torch.inference_mode()
def _continued(model: torch.nn.Module, prompts: Sequences) -> NDArray[np.int32]:
    """Each prompt's next line, padded with line ends."""
    lines = torch.full((len(prompts), LONGEST), LINE_END, dtype=torch.int32, device=DEVICE)
    for batch in tqdm([*_unpadded(prompts)], "writing", mininterval=20):
        ids, places, cache = prompts.padded(batch)[0], batch.places, None
        for step in range(LONGEST):
            found = model(ids, past_key_values=cache, logits_to_keep=1)
            chances = (found.logits[:, -1] / TEMPERATURE).softmax(1, torch.float32)
            # The least waiting time wins, which draws a token with no sum along the vocabulary.
            drawn = chances.div_(torch.empty_like(chances).exponential_()).argmax(1, keepdim=True)
            ids = drawn.masked_fill(ids[:, -1:] == LINE_END, LINE_END) if step else drawn
            lines[places, step], cache = ids[:, 0].int(), found.past_key_values
            if step % 3 == 2:
                if not len(going := (ids[:, 0] != LINE_END).nonzero()[:, 0]):
                    break
                cache.batch_select_indices(going)
                ids, places = ids[going], places[going]
    return lines.cpu().numpy()


def _unpadded(prompts: Sequences) -> Iterator[Batch]:
    for length in np.unique(prompts.lengths):
        yield from prompts.batches(AT_ONCE, 10 * AT_ONCE, np.flatnonzero(prompts.lengths == length))
