"""PyYAML without its optional C part. Its wheels are all compiled, and none is for Android."""

import shutil
from pathlib import Path
from typing import Any

from pythonforandroid.recipe import Recipe


class YamlRecipe(Recipe):
    version = "6.0.5"
    url = "https://pypi.org/packages/source/p/pyyaml/pyyaml-{version}.tar.gz"
    depends = ["python3"]

    def build_arch(self, arch: Any) -> None:
        self.install(self.get_build_dir(arch.arch), self.ctx.get_python_install_dir(arch.arch))

    def install(self, source: str | Path, site: str | Path) -> None:
        shutil.copytree(Path(source, "lib", "yaml"), Path(site, "yaml"), dirs_exist_ok=True)


recipe = YamlRecipe()
