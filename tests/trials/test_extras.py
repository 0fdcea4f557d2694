import json
import runpy

import pytest

from mgnet_ctr.trials import extras
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.extras import require


def test_an_installed_library_is_returned():
    assert require("json", "web") is json


def test_the_error_names_the_library_that_is_missing_and_the_line_to_run(tmp_path, monkeypatch):
    (tmp_path / "uses_a_library.py").write_text("import absent_library")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=r'absent_library.*pip install "\.\[web\]"'):
        require("uses_a_library", "web")


def test_a_checkpoints_copy_names_the_library_since_it_has_no_extras():
    copy = runpy.run_path(extras.__file__, run_name="transformers_modules.extras")
    with pytest.raises(InputError, match=r"pip install absent_library$"):
        copy["require"]("absent_library", "documents")
