"""`wordmote-export unpack`: a bundle's model and vectors as standalone files."""

import argparse
from pathlib import Path
from typing import Any

from wordmote import InputError
from wordmote.bundle.reader import Bundle
from wordmote.cli import shell
from wordmote.output import check_output, replacing

OUTPUTS = {
    "onnx": "write the classifier as an ONNX model",
    "tflite": "write the classifier as a TFLite model",
    "glove": "write the word vectors as GloVe text",
}
EXAMPLE = """example:
  wordmote-export unpack queries.mote --folder model
  wordmote-export unpack queries.mote --onnx queries.onnx --glove queries.txt

--folder writes models that take token ids, with the vocabulary and a JSON file of labels,
thresholds and samples: all that a web page or a native app needs.

The models of --onnx and --tflite take "rows", float32 [texts, tokens, dimensions]: a word vector
for each token, with no padding. They give "logits" and "probabilities", float32 [texts, labels].
A model's description is JSON that holds its labels and the vector for unknown tokens.
gensim reads the vectors with KeyedVectors.load_word2vec_format(F, no_header=True)."""


def add_parser(subparsers: Any) -> None:
    summary = "write a bundle's model or vectors for other tools"
    parser = subparsers.add_parser("unpack", help=summary, description=summary, epilog=EXAMPLE)
    parser.add_argument("bundle", metavar="B", help="the .mote file")
    for name, purpose in OUTPUTS.items():
        parser.add_argument(f"--{name}", metavar="F", help=purpose)
    parser.add_argument("--folder", metavar="DIR", help="write all that another runtime needs")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.portable import FILES, folder_files
    from wordmote_export.unpacking import glove_text, standalone_model

    paths = {name: Path(path) for name in OUTPUTS if (path := getattr(args, name)) is not None}
    if args.folder is not None:
        paths |= {name: Path(args.folder, name) for name in FILES}
    if not paths:
        raise InputError("Name what to write with --folder, --onnx, --tflite or --glove.")
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise InputError("Two outputs have the same path. Give each its own file.")
    bundle = Bundle(args.bundle)
    bundle.verify()
    if args.folder is not None:
        if Path(args.folder).is_file():
            raise InputError(f"{args.folder} is a file. Name a folder to write.")
        Path(args.folder).mkdir(parents=True, exist_ok=True)
    for name, path in paths.items():
        check_output(getattr(args, name, path), [args.bundle])
    made = {} if args.folder is None else folder_files(bundle)
    made |= {name: standalone_model(bundle, name) for name in ("onnx", "tflite") if name in paths}
    for name, path in paths.items():
        with replacing(path) as file:
            size = sum(map(file.write, glove_text(bundle) if name == "glove" else [made[name]]))
        shell.tell(f"Wrote {path} ({size:,} bytes).")
