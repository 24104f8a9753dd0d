import shutil

import pytest

from darkfigure.study.built import BuiltStudy
from tests.reviewing import small_study


@pytest.fixture(scope="session")
def unreviewed(tmp_path_factory):
    return small_study(tmp_path_factory.mktemp("unreviewed"))


@pytest.fixture
def study(unreviewed, tmp_path):
    return BuiltStudy.open(shutil.copytree(unreviewed.path, tmp_path / "study"))
