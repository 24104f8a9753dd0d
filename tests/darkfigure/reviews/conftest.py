import shutil

import pytest

from darkfigure.study import Study
from tests.reviewing import small_study


@pytest.fixture(scope="session")
def unreviewed(tmp_path_factory):
    return small_study(tmp_path_factory.mktemp("unreviewed"))


@pytest.fixture
def study(unreviewed, tmp_path):
    return Study.open(shutil.copytree(unreviewed.path, tmp_path / "study"))
