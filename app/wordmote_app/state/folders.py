"""What a file picker lists."""

import os
from collections.abc import Sequence
from pathlib import Path

MOUNTS = Path("/proc/self/mounts")
# Where Linux desktops, and people, mount a stick.
REMOVABLE = ("/media/", "/run/media/", "/mnt/")


def listing(folder: Path, suffixes: Sequence[str]) -> list[tuple[bool, str]]:
    """(is a file, name) for each entry worth showing, folders first."""
    with os.scandir(folder) as entries:
        found = [(not os.path.isdir(e), e.name) for e in entries if not e.name.startswith(".")]
    wanted = [e for e in found if not e[0] or e[1].lower().endswith(tuple(suffixes))]
    return sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))


def drives() -> list[Path]:
    """The sticks and disks that are plugged in."""
    if not MOUNTS.exists():
        return sorted(Path("/Volumes").glob("*"))
    mounts = (line.split()[:2] for line in MOUNTS.read_bytes().splitlines())
    # The kernel writes a space in a name as \040.
    places = (
        os.fsdecode(place.decode("unicode_escape").encode("latin-1"))
        for device, place in mounts
        if device.startswith(b"/dev/")
    )
    return [Path(place) for place in places if f"{place}/".startswith(REMOVABLE)]
