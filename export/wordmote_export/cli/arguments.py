"""Arguments that several commands take."""

import argparse
import re


def code_shape(text: str) -> tuple[int, int]:
    """An argument type for MxK."""
    found = re.fullmatch(r"(\d+)\s*[x×*]\s*(\d+)", text.strip().lower())
    if not found:
        raise argparse.ArgumentTypeError(f'"{text}" is not a shape such as 16x32')
    return int(found[1]), int(found[2])


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number from 0 to {2**32 - 1}')
    return int(text)
