"""One file that carries a classifier, with its examples, to a colleague. It is a plain zip."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from wordmote import InputError
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.store import SENTIMENT, as_json, from_json
from wordmote_app.state.training_set import TrainingSet
from wordmote_app.wording import counted, file_name

SUFFIX = ".zip"
EXAMPLES, START, LEARNED = "examples.json", "start.mote", "classifier.mote"
MOST_BYTES = 500_000_000  # Of one member, unpacked.
README = f"""This file holds a wordmote classifier and its {{count}}, word for word.
Anyone who has the file can read them, in {EXAMPLES}.

Open the file in the wordmote app to go on teaching.
{LEARNED} is the classifier alone, for `wordmote classify --bundle`.
"""


def write(file: BinaryIO, predictor: Predictor) -> None:
    assert predictor.classifier
    training_set = predictor.training_set
    members = {
        "README.txt": README.format(count=counted(len(training_set.examples), "example")).encode(),
        LEARNED: bytes(predictor.classifier.bundle.verify()),
    }
    if predictor.start and training_set.start != SENTIMENT:
        # The sender's path would mean nothing to the colleague, and is none of their business.
        training_set = replace(training_set, start=START)
        members[START] = bytes(predictor.start.bundle.verify())
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in (members | {EXAMPLES: as_json(training_set)}).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def read(path: Path, folder: Path) -> TrainingSet:
    """A bundle that the examples correct is unpacked into `folder`."""

    def member(name: str) -> bytes:
        if archive.getinfo(name).file_size > MOST_BYTES:
            raise InputError(f"{path.name} is too large for the app.")
        return archive.read(name)

    try:
        with zipfile.ZipFile(path) as archive:
            found = from_json(member(EXAMPLES), path.name)
            if found.start in (None, SENTIMENT):
                return found
            folder.mkdir(parents=True)
            (start := folder / f"{file_name(found.name)}.mote").write_bytes(member(START))
            return replace(found, start=str(start))
    except (KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise InputError(
            f"{path.name} is not a classifier saved by the app, or is damaged."
        ) from None
