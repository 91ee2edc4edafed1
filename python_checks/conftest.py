import pytest
from harness import Runner
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=12)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    return Runner(tmp_path_factory)


@pytest.fixture
def folder(runner):
    return runner.folder()
