"""`wordmote-export web`: a web page that runs a bundle offline."""

import argparse
from pathlib import Path
from typing import Any

from wordmote import InputError
from wordmote.bundle.reader import Bundle, shipped
from wordmote.cli import shell
from wordmote.output import write_folder

EXAMPLE = """example:
  wordmote-export web queries.mote -o site
  python -m http.server --bind 127.0.0.1 --directory site

The page runs wordmote itself in Pyodide, and asks nothing of any other host. Served over HTTPS,
or from this machine, it works offline after one visit and can be added to a home screen.
Building it needs npm and pip, which fetch Pyodide and wordmote's dependencies."""


def add_parser(subparsers: Any) -> None:
    summary = "write a web page that runs a bundle offline"
    parser = subparsers.add_parser("web", help=summary, description=summary, epilog=EXAMPLE)
    parser.add_argument(
        "bundle", nargs="?", metavar="B", help="the .mote file (default: the sentiment bundle)"
    )
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote_export.web.site import COMMON_NAMES, PACKAGES, site_files

    bundle = Bundle(shipped("sentiment.mote") if args.bundle is None else args.bundle)
    taken = [name for name in COMMON_NAMES if Path(args.output, name).exists()]
    if taken and not Path(args.output, PACKAGES).exists():
        raise InputError(f"{args.output} has its own {taken[0]}. Name another folder.")
    write_folder(args.output, files := site_files(bundle), [bundle.path])
    shell.tell(f"Wrote {args.output} ({sum(map(len, files.values())) / 1e6:.1f} MB).")
