"""Compiles each module that has a .pxd file, if there is a compiler. They also run as they are.

WORDMOTE_BUILD=pure compiles nothing, and WORDMOTE_BUILD=compiled fails if it can't compile.
"""

import os
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

BUILD = os.environ.get("WORDMOTE_BUILD", "")
if BUILD not in ("", "pure", "compiled"):
    raise SystemExit(f'WORDMOTE_BUILD is "{BUILD}", and must be "pure" or "compiled".')
# Every index is checked, as it is in Python. Annotations are for mypy: the C types are in the .pxd.
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}


class AllOrNone(build_ext):
    """A compiled module calls the others directly, so none is kept unless all were built."""

    def run(self) -> None:
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError, OSError) as error:
            if BUILD == "compiled":
                raise
            self.warn(f"wordmote will run uncompiled, which is slower: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


def extensions() -> list[Extension]:
    if BUILD == "pure":
        return []
    from Cython.Build import cythonize

    sources = sorted(path.with_suffix(".py") for path in Path("edge").rglob("*.pxd"))
    found = [Extension(".".join(p.with_suffix("").parts[1:]), [p.as_posix()]) for p in sources]
    return cythonize(
        found, build_dir="build/cython", include_path=["edge"], compiler_directives=DIRECTIVES
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNone})
