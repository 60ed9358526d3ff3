import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """What a test sees on standard error must not depend on how busy the machine is."""
    monkeypatch.setattr("cutline.progress.DELAY", 3_600)


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's predictions with published answers, which the project does not hold."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        if os.environ.get("CUTLINE_REQUIRE_SHARED"):
            pytest.fail(f"CUTLINE_REQUIRE_SHARED is set, but there are no published data sets in {folder}.")
        pytest.skip("needs the published data sets in ../shared/data")
    return folder
