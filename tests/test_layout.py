"""Imports in the device package go one way, even those that are deferred or only for types."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

EDGE = Path(__file__).parents[1] / "edge"
MODULES = {
    ".".join(path.relative_to(EDGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in EDGE.rglob("*.py")
}


def imported(module):
    path = MODULES[module]
    package = ".".join(path.relative_to(EDGE).parent.parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield name if (name := f"{source}.{alias.name}") in MODULES else source
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def order(group):
    """Of the groups that the modules fall in. A circle raises CycleError, which lists it."""
    sorter = TopologicalSorter()
    for module in MODULES:
        sorter.add(
            group(module), *{*map(group, MODULES.keys() & imported(module))} - {group(module)}
        )
    return list(sorter.static_order())


def test_no_modules_import_each_other():
    assert len(order(str)) == len(MODULES)


def test_no_folders_import_each_other():
    found = order(lambda module: (module.split(".") + [""])[1])
    path = ["bundle", "text", "vectors", "encoder", "heads", "classifier", "learning", "cli"]
    assert [name for name in found if name in path] == path


def test_the_device_package_imports_neither_of_the_others():
    roots = {name.partition(".")[0] for module in MODULES for name in imported(module)}
    assert not roots & {"wordmote_export", "wordmote_app"}


def test_few_files_lie_at_the_top():
    assert len([path for path in (EDGE / "wordmote").iterdir() if path.is_file()]) <= 16
