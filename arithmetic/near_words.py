"""Words that may stand for one another in a name, though they are not synonyms everywhere."""

from collections.abc import Collection
from functools import cache

from rapidfuzz.distance import DamerauLevenshtein

from mgnet_ctr.trials.search.wording import concepts

_FAMILIES = """hospital hospitalization admitted admission inpatient; survival survive alive lived live living;
stay duration length; quit cessation abstinence abstinent; walk walking 6mwd 6mwt; viral virus rna load;
discontinuation discontinued stopped withdrawal withdrew withdrawn leave left; recurrence recurred relapse relapsed;
cure cured success successful; peak maximum cmax; concentration level; weight weighed heavier;
age aged old older younger; pain painful ache; adherence compliance adherent; transfusion transfused;
related attributed; ventilation ventilator ventilated; progression progressed worsened worsening;
heal healing closure; remission remitted; clear clearance resolution resolved; vaccine vaccination vaccinated;
titer antibody; score point scale rating; glucose sugar glycemic; sleep slept; birth born delivery;
due because led leading reason owing; need needed require required; first initial; multi multiple;
exacerbation flare attack; cardiovascular cv; evaluated assessed judged; tumor lesion; distance far;
dysfunction impairment; smoker smoking smoked; height tall; relief reduction; overall objective;
diameter size; confirmed verified; country region; speed velocity; satisfied satisfaction; oxygen o2 spo2; weigh weight;
dialysis hemodialysis; prednisone steroid corticosteroid; bpm beat; phosphorus phosphate; back lumbar"""
_SHARED_START = 6


@cache
def _families() -> dict[str, frozenset[str]]:
    families: dict[str, frozenset[str]] = {}
    for family in map(concepts, _FAMILIES.split(";")):
        families |= {key: family | families.get(key, frozenset()) for key in family}
    return families


def near_keys(key: str, keys: Collection[str]) -> set[str]:
    """Those of the keys that are of the word's family, a longer or shorter form of it, or one slip of the pen away."""
    near = {other for other in _families().get(key, ()) if other in keys}
    if len(key) >= _SHARED_START and key.isalpha():
        near.update(other for other in keys if other[:2] == key[:2] and _is_form_of(key, other))
    return near


def _is_form_of(key: str, other: str) -> bool:
    short, long = sorted((key, other), key=len)
    is_longer_form = len(short) >= _SHARED_START and long.startswith(short) and len(long) - len(short) <= 3
    return is_longer_form or (
        len(short) > _SHARED_START and DamerauLevenshtein.distance(key, other, score_cutoff=1) <= 1
    )
