import pytest
from hypothesis import settings

from support import Shell

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)
