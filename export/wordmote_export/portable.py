"""A bundle as one folder that another runtime can use: models that take token ids, and the rest."""

import json
from typing import Any

import numpy as np

from wordmote import Classifier
from wordmote.arrays import runs
from wordmote.bundle.reader import Bundle
from wordmote.encoder import known_share
from wordmote.graphs import Graph, Value
from wordmote.heads.format2 import Format2Featuriser
from wordmote.text import rules
from wordmote.text.tokens import Tokeniser
from wordmote.text.vocabulary import Vocabulary
from wordmote.vectors.table import Table

from .unpacking import GRAPHS, add_bundle_model

FILES = ("model.onnx", "model.tflite", "vocabulary.txt", "model.json")
SAMPLES = (
    "The parcel came on time, and it's lovely!",
    "I don't think they've sent my money back...",
    "WHERE IS MY ORDER?? It cost $25 (on 3/4) :(",
    "A well-made, old-fashioned café",
    "Write to ann@example.org or see https://example.org/help",
    "I can’t sign in, and cannot reset it 😡",
    "",
)


def folder_files(bundle: Bundle) -> dict[str, bytes]:
    files = {}
    for runtime, kind in GRAPHS.items():
        graph: Graph = kind(compact=True)
        rows = _word_vectors(graph, Table(bundle), graph.input("ids", ["texts", "tokens"], True))
        if bundle.manifest.model:
            add_bundle_model(graph, bundle, rows)
        else:
            shape = "texts", bundle.manifest.vectors.dimensions
            graph.output(graph.reduce("sum", rows, 1), "vector", shape)
        files[f"model.{runtime}"] = graph.finish()
    facts = json.dumps(_facts(bundle), ensure_ascii=False, separators=(",", ":"))
    return files | {"vocabulary.txt": Vocabulary(bundle).lines(), "model.json": facts.encode()}


def left_out(bundle: Bundle) -> list[str]:
    """What wordmote does with this bundle in code, and so no model in the folder does."""
    if not (model := bundle.manifest.model):
        return []
    head, has_slots = bundle.manifest.taught, "slots.schema" in bundle
    parts = {
        "spelling repair": model.language != "other",
        "the check for other languages": model.labels,
        "cutting quotes and signatures from emails": model.labels and not model.whole_texts,
        "slots and their values": has_slots,
        "splitting a text into commands": has_slots or (head and any(head.refusals)),
        "the fixed answers to some taught texts": head and head.matches,
    }
    return [part for part, applies in parts.items() if applies]


def _word_vectors(graph: Graph, table: Table, ids: Value) -> Value:
    """[texts, tokens, dimensions]. A runtime has no big integers, so it adds decoded codewords."""
    if table.books:
        codes = _fields(graph, table.bundle.array("codes"), ids, table.books, table.bits)
        numbers = graph.whole(graph.apply("add", codes, _floats(graph, table.firsts[0])))
        picked = graph.take(graph.small_integers(table.codewords()), numbers)
        values = graph.reduce("sum", graph.floats(picked), 2)
    else:
        packed, least, bits = _packed_values(table)
        values = graph.apply(
            "add", _fields(graph, packed, ids, table.dimensions, bits), _floats(graph, least)
        )
    return graph.apply("mul", values, _floats(graph, 10.0**-table.precision))


def _packed_values(table: Table) -> tuple[Any, Any, int]:
    """Each row's values less each dimension's least, in as few bits as they need."""
    rows = np.arange(table.rows)
    values = np.concatenate(
        [table.values(rows[run]).astype(np.int64) for run in runs(table.rows, 64)]
    )
    values -= (least := values.min(axis=0))
    bits = max(int(values.max()).bit_length(), 1)
    parts = ((values[run, :, None] >> np.arange(bits) & 1) for run in runs(table.rows, 256))
    packed = [np.packbits(part.reshape(len(part), -1), 1, bitorder="little") for part in parts]
    return np.concatenate(packed), least, bits


def _fields(graph: Graph, packed: Any, ids: Value, count: int, bits: int) -> Value:
    """The `count` numbers of `bits` bits in each id's row. Unpacked, they would double the file."""
    apply, places = graph.apply, np.arange(count * bits, dtype=np.int32).reshape(count, bits)
    rows = graph.floats(graph.take(graph.constant(packed), ids))
    shifted = apply(
        "mul", graph.take(rows, graph.constant(places // 8), 2), _floats(graph, 0.5 ** (places % 8))
    )
    above = apply("floor", apply("mul", shifted, _floats(graph, 0.5)))
    bit = apply("sub", apply("floor", shifted), apply("add", above, above))
    return graph.reduce("sum", apply("mul", bit, _floats(graph, 2.0 ** np.arange(bits))), 3)


def _floats(graph: Graph, values: Any) -> Value:
    return graph.constant(np.array(values, np.float32, ndmin=1))


def _facts(bundle: Bundle) -> dict[str, Any]:
    manifest, vocabulary = bundle.manifest, Vocabulary(bundle)
    facts: dict[str, Any] = {"run_together": rules.RUN_TOGETHER, "left_out": left_out(bundle)}
    tokeniser = Tokeniser(vocabulary, repairs=False)
    samples: list[dict[str, Any]] = [
        {"text": t, "ids": tokeniser([t]).rows.tolist()} for t in SAMPLES
    ]
    if model := manifest.model:
        hashes = bundle.array("vocabulary.hashes").tolist() if vocabulary.hashed else []
        facts |= {"unknown_id": len(vocabulary), "hashes": hashes}
    else:
        for sample in samples:
            sample["ids"] = [i for i in sample["ids"] if i < len(vocabulary)]
    if model and model.labels:
        facts |= {
            "labels": model.labels,
            "threshold": model.threshold,
            "least_logit": manifest.callers_least_logit,
            "multi_label": model.multi_label,
            "counts_none": model.counts_none,
        }
        facts["buckets"] = manifest.taught.buckets if manifest.taught else None
        classifier = Classifier(bundle, "numpy")
        if head := classifier.head:
            facts |= {"term_scales": head.config.term_scales, "matches": head.matches}
        # A port has no lexicon, so its samples are those that need none.
        samples = [s for s in samples if not classifier.encoder.tokeniser.repaired(s["text"])]
        for sample, found in zip(
            samples, classifier.answer(s["text"] for s in samples), strict=True
        ):
            sample |= {"labels": found.labels, "confidence": round(found.confidence, 5)}
            sample |= _head_inputs(classifier, sample["text"])
    return facts | {"samples": samples}


def _head_inputs(classifier: Classifier, text: str) -> dict[str, Any]:
    """A learned model's inputs. Those of many numbers list only the ones that are not 0."""
    if not (head := classifier.head):
        return {}
    featuriser, texts = head.featuriser, head.featuriser.as_read([text])
    tokens = classifier.encoder.tokeniser(texts)
    rows = {"terms": featuriser.terms(texts).sums(head.config.buckets)[0]}
    if isinstance(featuriser, Format2Featuriser):
        rows = {"grams": rows["terms"], "sketch": featuriser.sketch(texts)[0]}
    inputs: dict[str, Any] = {"ids": tokens.rows.tolist()}
    inputs["known"] = round(known_share(tokens.counts).item(), 6)
    for name, row in rows.items():
        inputs[name] = {i: round(x, 6) for i, x in enumerate(row.tolist()) if x}
    return inputs
