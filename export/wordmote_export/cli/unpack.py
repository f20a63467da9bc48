"""`wordmote-export unpack`: a bundle's model and vectors as standalone files."""

import argparse
from pathlib import Path
from typing import Any

from wordmote import InputError
from wordmote.bundle.reader import Bundle
from wordmote.cli import shell
from wordmote.output import check_output, replacing, write_folder

OUTPUTS = {
    "onnx": "write the classifier as an ONNX model",
    "tflite": "write the classifier as a TFLite model",
    "glove": "write the word vectors as GloVe text",
}
EXAMPLE = """example:
  wordmote-export unpack queries.mote --folder model
  wordmote-export unpack queries.mote --onnx queries.onnx --glove queries.txt

--folder writes models that take token ids, with the vocabulary and a JSON file of labels,
thresholds and samples, for a native app. It says what a port of that bundle will not have.
For a web page, see wordmote-export web.

  model.onnx, model.tflite  take "ids", int32 [texts, tokens], with no padding, and give "logits"
      and "probabilities". A sentence encoder gives an "embedding", to divide by its length, and
      word vectors give their sum, "vector". In TFLite, resize the input for each new length.
  vocabulary.txt  has a word a line. A line's number, from 0, is the word's id.
  model.json  has "unknown_id", the "hashes" whose ids follow it, and the "run_together" words,
      which are two tokens. For a learned bundle it has "buckets", "term_scales" and the
      "matches" of fingerprints. docs/format.md explains them all.

The models of --onnx and --tflite take "rows", float32 [texts, tokens, dimensions]: a word vector
for each token, with no padding. They give "logits" and "probabilities", float32 [texts, labels].
A model's description is JSON that holds its labels, its thresholds and the vector for unknown
tokens. --glove writes the commonest words first, and leaves out a trained bundle's hashed words.
gensim reads the vectors with KeyedVectors.load_word2vec_format(F, no_header=True)."""


def add_parser(subparsers: Any) -> None:
    summary = "write a bundle's model or vectors for other tools"
    parser = subparsers.add_parser("unpack", help=summary, description=summary, epilog=EXAMPLE)
    parser.add_argument("bundle", metavar="B", help="the .mote file")
    for name, purpose in OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="F", help=purpose)
    parser.add_argument("--folder", metavar="DIR", help="write a folder for a native app")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.portable import FILES, folder_files, left_out
    from wordmote_export.unpacking import glove_text, standalone_model

    paths = {name: Path(path) for name in OUTPUTS if (path := getattr(args, name)) is not None}
    folder = None if args.folder is None else Path(args.folder).resolve()
    every = [*paths.values(), *(folder / name for name in FILES if folder)]
    if not every:
        raise InputError("Name what to write with --folder, --onnx, --tflite or --glove.")
    if len({path.resolve() for path in every}) < len(every):
        raise InputError("Two outputs have the same path. Give each its own file.")
    bundle = Bundle(args.bundle)
    bundle.verify()
    for name, path in paths.items():
        if path.resolve().parent != folder or path.parent.exists():  # or else it is yet to be made
            check_output(getattr(args, name), [args.bundle])
    made = {name: standalone_model(bundle, name) for name in paths if name != "glove"}
    if folder:
        write_folder(args.folder, files := folder_files(bundle), [args.bundle])
        for name, data in files.items():
            shell.tell(f"Wrote {Path(args.folder, name)} ({len(data):,} bytes).")
    for name, path in paths.items():
        with replacing(path) as file:
            size = sum(map(file.write, glove_text(bundle) if name == "glove" else [made[name]]))
        shell.tell(f"Wrote {path} ({size:,} bytes).")
    if (folder or made) and (missing := left_out(bundle)):
        shell.tell(f"A port will not have: {'; '.join(missing)}. So some answers will differ.")
