"""`wordmote-export unpack`: a bundle's model and vectors as standalone files."""

import argparse
from pathlib import Path
from typing import Any

from wordmote import InputError, shell
from wordmote.bundle import Bundle
from wordmote.output import check_output, replacing

OUTPUTS = {
    "onnx": "write the classifier as an ONNX model",
    "tflite": "write the classifier as a TFLite model",
    "glove": "write the word vectors as GloVe text",
}
EXAMPLE = """example:
  wordmote-export unpack queries.mote --onnx queries.onnx --glove queries.txt

Both models take "rows", float32 [texts, tokens, dimensions]: a word vector for each token,
with no padding. They give "logits" and "probabilities", float32 [texts, labels]. A model's
description is JSON that holds its labels and the vector for unknown tokens.
gensim reads the vectors with KeyedVectors.load_word2vec_format(F, no_header=True)."""


def add_parser(subparsers: Any) -> None:
    summary = "write a bundle's model or vectors for other tools"
    parser = subparsers.add_parser("unpack", help=summary, description=summary, epilog=EXAMPLE)
    parser.add_argument("bundle", metavar="B", help="the .mote file")
    for name, purpose in OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="F", help=purpose)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.unpacking import glove_text, standalone_model

    paths = {name: path for name in OUTPUTS if (path := getattr(args, name)) is not None}
    if not paths:
        raise InputError("Name a file to write with --onnx, --tflite or --glove.")
    if len({Path(path).resolve() for path in paths.values()}) < len(paths):
        raise InputError("Two outputs have the same path. Give each its own file.")
    for path in paths.values():
        check_output(path, [args.bundle])
    bundle = Bundle(args.bundle)
    bundle.verify()
    for name, path in paths.items():
        pieces = glove_text(bundle) if name == "glove" else [standalone_model(bundle, name)]
        with replacing(path) as file:
            size = sum(map(file.write, pieces))
        shell.tell(f"Wrote {path} ({size:,} bytes).")
