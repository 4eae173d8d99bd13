import pytest

from tests.promises.released import load_database


@pytest.fixture
def released_db(tmp_path):
    return load_database(tmp_path / "released.db")
