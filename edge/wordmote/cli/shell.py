"""How both commands behave in a shell: results on stdout, one-line messages on stderr."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from ..errors import InputError, WordmoteError
from ..output import unwinding

# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141

ABSTAINS = "(abstains)"  # shown in the place of a label


class _Once(argparse.Action):
    """Stores a value, and refuses a second one, which would otherwise replace it in silence."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        if vars(args).setdefault("_given", {}).setdefault(self.dest, value) != value:
            parser.error(f"{flag} is given twice, and takes one value")
        setattr(args, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Keeps the lines of the example in `epilog`, and reports a bad flag in one line."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(**options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def positive(text: str) -> int:
    """An argument type for counts."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def tell(message: object) -> None:
    """Print a one-line message for the user, apart from the results."""
    print(printable(str(message)), file=sys.stderr)


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> int:
    """Parse `argv`, call the chosen sub-command's `run(args)`, and return the exit status."""
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(), unwinding():
            warnings.showwarning = lambda message, *_, **__: tell(f"{parser.prog}: {message}")
            args = parser.parse_args(argv)
            if "run" not in args:
                parser.print_help(sys.stderr)
                return 2
            if sys.stdout is None:
                raise InputError("Standard output is closed.")
            args.run(args)
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (WordmoteError, OSError, MemoryError) as error:
        tell(f"{parser.prog}: {str(error) or 'There is not enough memory.'}")
        return 1
    finally:
        try:
            print(end="", flush=True)
        except OSError:  # Python flushes stdout again on its way out, and would complain twice
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
