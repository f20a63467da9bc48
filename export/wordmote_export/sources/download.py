"""Find the file that a source names, downloading Stanford's GloVe by name."""

import os
from pathlib import Path

from wordmote.errors import InputError

REPOSITORY = "stanfordnlp/glove"
ARCHIVES = {
    **{f"glove.6B.{width}d": "glove.6B.zip" for width in (50, 100, 200, 300)},
    "glove.42B.300d": "glove.42B.300d.zip",
    "glove.840B.300d": "glove.840B.300d.zip",
    **{f"glove.twitter.27B.{width}d": "glove.twitter.27B.zip" for width in (25, 50, 100, 200)},
}


def local_file(source: str | Path) -> Path | None:
    """The file on this machine that `source` would be read from, if there is one."""
    path = Path(source)
    if os.path.exists(path) and not (str(source) in ARCHIVES and os.path.isdir(path)):
        return path
    archives = (parent for parent in path.parents if parent.suffix.lower() == ".zip")
    return next(filter(os.path.isfile, archives), None)


def locate(source: str | Path) -> tuple[Path, str | None]:
    """Return the file to open and, if `source` names one, the member of that zip to read."""
    path = local_file(source)
    if path is not None:
        return path, None if path == Path(source) else Path(source).relative_to(path).as_posix()
    if str(source) in ARCHIVES:
        return _download(ARCHIVES[str(source)]), f"{source}.txt"
    raise InputError(
        f"There is no file {source}. Give a vector file, or a name to download: "
        f"{', '.join(ARCHIVES)}."
    )


def _download(archive: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # The files are public, so the user's access token stays at home.
        return Path(hf_hub_download(REPOSITORY, archive, token=False))
    except Exception as error:  # The library passes on the errors of several HTTP clients.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise InputError(
            f"Could not download {archive} from {REPOSITORY}: {cause}. "
            "Try again, or fetch the file yourself and give its path."
        ) from error
