import logging

import direct
import pytest
from harness import Runner
from hypothesis import settings
from quick import Quick

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=12)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    return Runner(tmp_path_factory)


@pytest.fixture
def folder(runner):
    """A user's folder, in which dbt itself runs."""
    return runner.folder()


@pytest.fixture
def quick(runner):
    """One in which the models run without dbt."""
    return runner.folder(Quick)


@pytest.fixture(params=direct.ROUTES)
def scale(request):
    """Scales a frame by the SQL of scaled_recipes, and by that of the runner."""
    return lambda frame, recipes, **settings: direct.scale(frame, recipes, request.param, **settings)


@pytest.fixture
def notes(caplog):
    """Holds what the Python package logs, as `notes.text`."""
    caplog.set_level(logging.INFO, "panelscale")
    return caplog
