"""Each part imports only from those below it, nothing imports in a circle, and only the dashboard uses Streamlit."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Top to bottom. Parts that share a line do not import each other.
LAYERS = """
    dashboard pages
    darkfigure.__init__ darkfigure.__main__
    darkfigure.notebook
    darkfigure.ui darkfigure.commands
    darkfigure.views
    darkfigure.exports
    darkfigure.study
    darkfigure.pipeline
    darkfigure.reviews
    darkfigure.store
    darkfigure.linking
    darkfigure.incidents
    darkfigure.police
    darkfigure.readers darkfigure.fetch
    darkfigure
    extraction
    geo
"""
DEPTH = {part: depth for depth, line in enumerate(LAYERS.split("\n")) for part in line.split()}
SOURCES = [ROOT / "dashboard.py"]
SOURCES += [path for top in ("pages", "darkfigure", "extraction", "geo") for path in (ROOT / top).rglob("*.py")]
TREES = {".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_bytes()) for path in SOURCES}


def imports(module):
    """Those inside functions and for type checking count too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in named)


IMPORTS = {module: {name if name in TREES else f"{name}.__init__" for name in imports(module)} for module in TREES}


def part_of(module):
    """The loose modules of `darkfigure`, such as its schema, lie under all of its packages."""
    return max((part for part in DEPTH if f"{module}.".startswith(f"{part}.")), key=len)


def test_every_package_has_its_layer():
    packages = {f"darkfigure.{path.parent.name}" for path in (ROOT / "darkfigure").glob("*/__init__.py")}
    assert packages <= set(DEPTH)


def test_each_part_imports_only_from_those_below_it():
    pairs = [(module, other) for module in TREES for other in IMPORTS[module] if other in TREES]
    crossing = [(module, other) for module, other in pairs if part_of(module) != part_of(other)]
    assert [pair for pair in crossing if DEPTH[part_of(pair[0])] >= DEPTH[part_of(pair[1])]] == []


def circle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_modules_import_in_a_circle():
    assert circle_in(IMPORTS) is None


def test_no_packages_import_in_a_circle():
    """A package and its own subpackages count as one."""
    graph = defaultdict(set)
    for module in TREES:
        for other in IMPORTS[module] & TREES.keys():
            one, two = module.rpartition(".")[0], other.rpartition(".")[0]
            if not (f"{one}.".startswith(f"{two}.") or f"{two}.".startswith(f"{one}.")):
                graph[one].add(two)
    assert circle_in(graph) is None


def test_only_the_dashboard_imports_streamlit():
    users = {part_of(module) for module in TREES if any(name.startswith("streamlit.") for name in IMPORTS[module])}
    assert users == {"dashboard", "pages", "darkfigure.ui"}


def test_the_product_imports_nothing_that_a_wheel_lacks():
    tops = {name.partition(".")[0] for names in IMPORTS.values() for name in names}
    assert tops.isdisjoint({"benchmarks", "tests", "data"})


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_exact_addresses_reach_people_through_one_module():
    """Only `disclosure` may name a column of house numbers, in any part that shows or writes a table."""
    showing = ("dashboard", "pages", "darkfigure.notebook", "darkfigure.ui", "darkfigure.commands")
    showing += ("darkfigure.views", "darkfigure.exports")
    naming = {
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if part_of(module) in showing and isinstance(node, ast.Constant) and str(node.value).startswith("exact_")
    }
    assert naming == {"darkfigure.exports.disclosure"}


def test_the_help_loads_no_heavy_library():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "darkfigure", "--help"], capture_output=True, text=True
    )
    assert shown.returncode == 0 and "numpy" not in shown.stderr
