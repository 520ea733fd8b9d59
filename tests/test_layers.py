"""Imports point one way, even those inside a function."""

import ast
import graphlib
from importlib.util import resolve_name

from support import ROOT

SOURCE = ROOT / "src"
LAYERS = ["puzzle", "inputs", "record", "spaces", "policies", "search", "runner", "tables", "views"]
MAY_USE = {name: set(LAYERS[:place]) for place, name in enumerate(LAYERS)}
MAY_USE |= {"views": MAY_USE["views"] - {"runner"}, "api": set(LAYERS), "cli": set(LAYERS)}
FILES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(FILES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            folder = ".".join(FILES[module].parent.relative_to(SOURCE).parts)
            home = resolve_name("." * node.level + (node.module or ""), folder)
            for alias in node.names:
                name = f"{home}.{alias.name}"
                yield name if name in FILES else home


def layer(module):
    return f"{module}.".split(".")[1] if module in FILES else ""


def test_there_is_no_circle():
    graph = {module: set(imports(module)) & FILES.keys() for module in FILES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


def test_no_two_folders_import_each_other():
    def folder(module):
        return FILES[module].parent

    graph = {}
    for module in FILES:
        used = {folder(it) for it in imports(module) if it in FILES}
        # The package's own folder has both the errors and the public names.
        graph.setdefault(folder(module), set()).update(used - {folder(module), SOURCE / "eggsect"})
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)


def test_each_layer_uses_only_those_below_it():
    for module in FILES:
        if (own := layer(module)) in MAY_USE:
            used = set(map(layer, imports(module))) & MAY_USE.keys()
            assert used <= MAY_USE[own] | {own}, module


def test_the_search_has_no_side_effects_and_only_the_command_takes_signals():
    effects = {"os", "pathlib", "subprocess", "sys", "threading", "time"}
    for module in FILES:
        if layer(module) in MAY_USE["runner"]:
            assert not effects & set(imports(module)), module
        # A forked trial resets its own handlers.
        if layer(module) != "cli" and not module.endswith("isolated"):
            assert "signal.signal(" not in FILES[module].read_text(), module
