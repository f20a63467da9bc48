"""Fuzz one target with atheris (pip install atheris), from the project's folder:

python -m tests.fuzz.run bundle_reader|vector_readers|tokeniser|word_list -max_total_time=60
"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

import atheris


def main(name, *flags):
    with atheris.instrument_imports(include=["wordmote", "wordmote_export"]):
        target = import_module(f"{__package__}.test_{name}")
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for number, seed in enumerate(target.SEEDS):
            (corpus / str(number)).write_bytes(seed)
        # A flag that names a saved input replays it.
        inputs = [] if any(Path(flag).is_file() for flag in flags) else [str(corpus)]
        arguments = [name, "-timeout=10", "-rss_limit_mb=1024", *flags, *inputs]
        atheris.Setup(arguments, lambda data: target.check(data, Path(folder, "input")))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
