"""Compiles each module that has a .pxd file, if there is a compiler. They also run as they are.

WORDMOTE_BUILD=pure compiles nothing, and WORDMOTE_BUILD=compiled fails if it can't compile.
"""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

BUILD = os.environ.get("WORDMOTE_BUILD", "")
if BUILD not in ("", "pure", "compiled"):
    raise SystemExit(f'WORDMOTE_BUILD is "{BUILD}", and must be "pure" or "compiled".')
# Annotations are for mypy: the C types are in the .pxd. A module that turns off the checks of
# indices, in its first line, may use no negative index, and none that comes from a file.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}


class AllOrNone(build_ext):
    """A compiled module calls the others directly, so none is kept unless all were built."""

    def run(self) -> None:
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError, OSError) as error:
            _do_without(error)
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


def extensions() -> list[Extension]:
    if BUILD == "pure":
        return []
    try:  # pip supplies it, unless it is told --no-build-isolation
        from Cython import __version__
        from Cython.Build import cythonize

        if int(__version__.partition(".")[0]) < 3:
            raise ImportError(f"Cython {__version__} is too old")
    except ImportError as error:
        _do_without(error)
        return []
    sources = sorted(path.with_suffix(".py") for path in Path("edge").rglob("*.pxd"))
    found = [Extension(".".join(p.with_suffix("").parts[1:]), [p.as_posix()]) for p in sources]
    return cythonize(
        found, build_dir="build/cython", include_path=["edge"], compiler_directives=DIRECTIVES
    )


def _do_without(error: Exception) -> None:
    if BUILD == "compiled":
        raise error
    print(f"warning: wordmote will run uncompiled, which is slower: {error}", file=sys.stderr)


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNone})
