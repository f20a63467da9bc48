"""Reproduce the papers: python -m benchmarks.papers --glove FOLDER --data FOLDER [SECTION...]"""

import argparse
import pkgutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from wordmote import InputError
from wordmote.cli import shell

from .setting import Setting

# Every other module here is a section: it has a docstring, and `run(setting)` prints its tables.
SECTIONS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name not in ("__main__", "setting")
]


def run(args: argparse.Namespace) -> None:
    for name in args.sections:
        if name not in SECTIONS:
            raise InputError(f'There is no section "{name}" (there are: {", ".join(SECTIONS)}).')
    for folder in args.glove, args.data:
        if not folder.is_dir():
            raise InputError(f"There is no folder {folder}.")
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(args.glove, args.data, Path(scratch))
        for name in args.sections or SECTIONS:
            section, start = import_module(f"{__package__}.{name}"), time.process_time()
            print(f"## {name}\n\n{section.__doc__}\n")
            section.run(setting)
            print(f"This section took {time.process_time() - start:.0f} s of CPU.\n", flush=True)


parser = shell.Parser(prog="python -m benchmarks.papers", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}")
parser.add_argument("--glove", type=Path, required=True, help="the folder of the two GloVe files")
parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
parser.set_defaults(run=run)
sys.exit(shell.run(parser))
