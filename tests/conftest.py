from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "nli4ct").is_dir():
        pytest.skip("needs the NLI4CT data and registry records in ../shared")
    return folder
