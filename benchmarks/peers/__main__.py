"""python -m benchmarks.peers --data FOLDER --glove FOLDER --work FOLDER [SECTION ...]

Needs the `benchmarks` extra. Trained models and converted vectors are kept in the work folder.
The `speed` section needs no --glove.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

SECTIONS = ("speed", "text", "vectors")

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of: {', '.join(SECTIONS)}")
for folder in ("data", "glove", "work"):
    parser.add_argument(f"--{folder}", type=Path, required=folder != "glove")
parser.add_argument("--plot", type=Path, help="where to draw accuracy against size and speed")
args = parser.parse_args()
args.work.mkdir(parents=True, exist_ok=True)
# These count only when set before numpy, torch and ONNX Runtime are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")
os.environ["TOKENIZERS_PARALLELISM"] = "false"
for section in args.sections or SECTIONS:
    import_module(f"benchmarks.peers.{section}").run(args)
