import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary, load_trial, read_trials
from mgnet_ctr.trials.readers.trial_files import read_record
from mgnet_ctr.trials.recent_trials import CHARACTERS_IN_LINE, KEPT_LINES
from mgnet_ctr.trials.search.line_search import line_index
from mgnet_ctr.trials.trial_memory import TrialMemory

ID, OTHER = "NCT99999901", "NCT99999903"


@pytest.mark.parametrize("kind", ["id", "path", "dict"])
def test_eight_threads_get_one_object(registry, new_study, saved, kind):
    registry.studies[ID] = new_study()
    path, library, start = saved("trial.json", new_study()), TrialLibrary(), threading.Barrier(8)

    def load(_):
        reference = {"id": ID, "path": path, "dict": new_study()}[kind]
        start.wait()
        return library.get(reference)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(load, range(8)))) == 1
    assert len(registry.requests) == (kind == "id")


@pytest.mark.parametrize("folder", ["", "CT json/"])
def test_every_way_to_name_a_file_gives_one_object(new_study, saved, tmp_path, monkeypatch, folder):
    path = saved(f"{folder}{ID}.json", new_study())
    monkeypatch.chdir(path.parent)
    library = TrialLibrary(tmp_path)
    names = [path, f' "{path}" ', path.name, ID, "nct-99999901\u200b", f"https://clinicaltrials.gov/study/{ID}?tab=x"]
    assert {library.get(name) for name in names} == {library.get(library.get(ID))}


def test_a_dict_is_known_by_its_content(new_study):
    library, study = TrialLibrary(), new_study()
    first = library.get(study)
    assert library.get(dict(reversed(study.items()))) is first
    study["protocolSection"]["identificationModule"]["briefTitle"] = "Edited"
    assert library.get(study).title == "Edited"


def test_a_data_frames_missing_values_are_missing(new_study):
    study = new_study() | {"resultsSection": float("nan")}
    assert not load_trial(study).tables.events.rows


def test_a_changed_or_repaired_file_is_read_again(new_study, saved):
    library, path = TrialLibrary(), saved("trial.json", "{")
    with pytest.raises(InputError, match="not valid JSON"):
        library.get(path)
    for title in ("First", "Second"):
        assert library.get(saved("trial.json", new_study(title=title))).title == title


def long_extract():
    """Counts as a fifth of what is kept."""
    return read_record({"Results": ["." * CHARACTERS_IN_LINE * 99] * (KEPT_LINES // 500 - 1)})


def test_memory_is_bounded_and_trials_in_use_keep_their_identity():
    memory = TrialMemory()
    held = memory.get("held", long_extract)
    others = [weakref.ref(memory.get(key, long_extract)) for key in range(12)]
    gc.collect(1)
    assert sum(other() is not None for other in others) == 5
    assert memory.get("held", long_extract) is held


def test_indexes_are_bounded_even_while_their_trials_are_held():
    trials = [long_extract() for _ in range(12)]
    indexes = [weakref.ref(line_index(trial)) for trial in trials]
    gc.collect(1)
    assert [index() is not None for index in indexes] == [False] * 7 + [True] * 5
    assert line_index(trials[-1]) is indexes[-1]()


@pytest.mark.parametrize("wrap", [lambda studies: studies, lambda studies: {"studies": studies, "nextPageToken": "x"}])
def test_exports_and_paged_replies(new_study, saved, registry, wrap):
    path = saved("studies.json", wrap([new_study(), new_study(OTHER)]))
    assert [trial.id for trial in read_trials(path)] == [ID, OTHER]
    library = TrialLibrary(path)
    assert library.get(OTHER).id == OTHER and library.get(OTHER) is library.get(OTHER)
    assert not registry.requests
    with pytest.raises(InputError, match=f"2 studies.*{OTHER}.*--trials"):
        load_trial(path)
    assert load_trial(saved("one.json", wrap([new_study()]))).id == ID
    with pytest.raises(InputError, match="no studies"):
        load_trial(saved("none.json", wrap([])))


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("NCT1234567", "eight digits"),
        ("missing.json", "no such file"),
        pytest.param("x" * 10_000, "no such file", id="long"),
        ("a\0b", "no such file"),
        ("https://example.invalid/NCT99999901", "not the address of a study"),
        (".", "not a file"),
        (7, "not int"),
        ({"title": "x"}, "not a trial"),
        ({1: "x", "a": "y"}, "keys are text"),
        ({"protocolSection": {"designModule": []}}, "protocolSection.designModule should be an object"),
        ({"Eligibility": "Adults"}, "Eligibility should be a list"),
    ],
)
def test_bad_references_are_explained(registry, reference, message):
    with pytest.raises(InputError, match=message):
        load_trial(reference)
    assert not registry.requests


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        TrialLibrary(tmp_path / "missing")
