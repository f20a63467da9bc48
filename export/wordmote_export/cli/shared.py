"""What the commands that write a bundle have in common."""

import argparse
import re
from typing import Any


def code_shape(text: str) -> tuple[int, int]:
    """An argument type for MxK."""
    found = re.fullmatch(r"(\d+)\s*[x×*]\s*(\d+)", text.strip().lower())
    if not found:
        raise argparse.ArgumentTypeError(f'"{text}" is not a shape such as 16x32')
    return int(found[1]), int(found[2])


def show_size(facts: dict[str, Any]) -> None:
    print(f"Wrote {facts['path']}: {facts['size']:,} bytes, {facts['words']:,} words.")
    for part, size in facts["parts"].items():
        print(f"  {part:<11}{size:>12,}")
