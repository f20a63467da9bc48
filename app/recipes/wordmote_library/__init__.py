"""Builds edge/wordmote for the phone with its own setup.py, which compiles the scanner."""

from pathlib import Path
from typing import Any

from pythonforandroid.recipe import IncludedFilesBehaviour, PyProjectRecipe
from pythonforandroid.util import rmdir


class LibraryRecipe(IncludedFilesBehaviour, PyProjectRecipe):
    """As python-for-android builds its own `android` package."""

    version = url = None
    src_filename = "../../../build/android-library"  # stage.py fills it.
    depends = ["numpy"]

    def should_build(self, arch: Any) -> bool:
        """The source changes while its version does not."""
        return True

    def check_prebuilt(self, arch: Any, msg: str = "") -> bool:
        """A wheel of this name on PyPI would be somebody else's."""
        return False

    def build_arch(self, arch: Any) -> None:
        rmdir(Path(self.ctx.get_python_install_dir(arch.arch), "wordmote"))
        super().build_arch(arch)


recipe = LibraryRecipe()
