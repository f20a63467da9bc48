"""IMDB test accuracy of one LSTM, with its word table coded, product-quantised, pruned or whole.

It is one BiLSTM of 64 units each way, trained once for two epochs. The paper codes GloVe's 300
dimensions and then trains; we code the 64 that training made, and tune the codewords. No bundle
holds floats, so the whole and pruned tables are scored in torch. Pruning zeroes the smallest
values, with no training afterwards.
"""

from dataclasses import replace
from itertools import islice

import torch

import wordmote
from benchmarks.datasets import split_path
from wordmote.bundle.reader import shipped
from wordmote.tables.labelled import read_examples
from wordmote_export.codes.product import k_means
from wordmote_export.evaluation import evaluate
from wordmote_export.training.fitting import logits
from wordmote_export.training.network import CodedTable, Network
from wordmote_export.training.options import Options
from wordmote_export.training.splits import prepare
from wordmote_export.training.trainer import Candidate, Run

from .setting import Setting, show

WORDS = 75_102  # as in the paper
SHAPES = (8, 64), (16, 32), (32, 16), (64, 8)
GLOVE = str(shipped("glove.mote"))  # alone, as in the paper
OPTIONS = Options(GLOVE, model="lstm", width=64, epochs=2, max_size=1_100_000)


def run(setting: Setting) -> None:
    train, test = (read_examples(split_path(setting.data, f"imdb/{s}")) for s in ("train", "test"))
    torch.manual_seed(0)
    training = Run(train, None, OPTIONS)
    training.words = replace(training.words, rows=dict(islice(training.words.rows.items(), WORDS)))
    training.options = replace(OPTIONS, max_size=10**7)  # so that every shape keeps every word
    network = training.trained("lstm", training.schedule, "training").network
    table = training.table(network)

    def written(name: str, coded: Candidate) -> list[str]:
        path = setting.scratch / f"{name}.mote"
        path.write_bytes(training.packed(coded))
        accuracy = evaluate(wordmote.load(path), test.texts, test.labels).accuracy
        return [name, f"{100 * accuracy:.2f}", f"{path.stat().st_size:,}"]

    # No bundle holds a float table, so those rows are scored in torch and have no file size.
    encoded = prepare(test, None, training.declared.labels, training.words, training.random).data

    def pruned(share: float) -> list[str]:
        least = table.abs().flatten().sort().values[int(share * table.numel())]
        whole = CodedTable(
            torch.arange(len(table))[:, None], (table * (table.abs() >= least))[None]
        )
        answers = logits(Network(whole, network.model).to(training.device), encoded).argmax(1)
        accuracy = (answers.numpy() == encoded.labels).mean()
        return [f"float32, {share:.0%} pruned", f"{100 * accuracy:.2f}", ""]

    rows = [pruned(share) for share in (0, 0.8, 0.9)]
    rows.append(written("product 10x256", training.tuned(network.model, quantised(table, 10))))
    for books, size in SHAPES:
        plan = replace(training.plans["lstm"], books=books, size=size)
        rows.append(written(f"codes {books}x{size}", training.compressed(network, plan)))
    show([f"Table of {len(training.words.rows):,} words", "Accuracy", "File, bytes"], rows)


def quantised(table: torch.Tensor, books: int) -> CodedTable:
    """Product quantisation, as codebooks that each start out zero outside their own dimensions."""
    codes, codebooks = [], torch.zeros(books, 256, table.shape[1])
    for book, columns in enumerate(torch.arange(table.shape[1]).tensor_split(books)):
        codes.append(k_means(table[:, columns], 256).long())
        totals = torch.zeros(256, len(columns)).index_add_(0, codes[-1], table[:, columns])
        codebooks[book][:, columns] = (
            totals / codes[-1].bincount(minlength=256).clamp(min=1)[:, None]
        )
    return CodedTable(torch.stack(codes, 1), codebooks)
