"""Imports run one way, and only the interface imports Streamlit."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OUTSIDE = {"pages", "dashboard", "benchmarks", "tests", "data"}
FORBIDDEN = {
    "geo": OUTSIDE | {"extraction", "darkfigure", "streamlit"},
    "extraction": OUTSIDE | {"darkfigure", "streamlit"},
    "darkfigure": OUTSIDE | {"streamlit", "darkfigure.ui"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    wrong = [
        (str(path.relative_to(ROOT)), name)
        for path in (ROOT / package).rglob("*.py")
        for name in imports(path)
        for banned in (OUTSIDE if path.is_relative_to(ROOT / "darkfigure" / "ui") else FORBIDDEN[package])
        if name == banned or name.startswith(f"{banned}.")
    ]
    assert wrong == []
