"""Adds the lines about the study as a whole: its names, status, dates, sponsors, sites and summary."""

import calendar
import re
from collections import Counter

from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.registry_markup import markup_blocks, markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.trial import OVERVIEW

DATE = re.compile(r"(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>\d\d))?")
SENTENCE_END = re.compile(r"(?<=[a-z)\d]{3}[.?!]) (?=[A-Z])")
DATES = {"startDateStruct": "start", "primaryCompletionDateStruct": "primary completion", "completionDateStruct": "end"}
STATUS_MEANINGS = {
    "terminated": "terminated (stopped early)",
    "withdrawn": "withdrawn (stopped before anyone was enrolled)",
    "suspended": "suspended (paused, and may start again)",
}
MOST_CITIES = 20


def add_overview(section: SectionBuilder, protocol: Fields) -> None:
    names, status = protocol.child("identificationModule"), protocol.child("statusModule")
    other_ids = [names.child("orgStudyIdInfo"), *names.children("secondaryIdInfos")]
    sharing = protocol.child("ipdSharingStatementModule")
    fields = {
        "Title": _joined(names.text("officialTitle") or names.text("briefTitle"), names.text("acronym")),
        "Other study ids": _joined(*names.texts("nctIdAliases"), *(each.text("id") for each in other_ids)),
        "Status": _status(status),
        "Study dates": _joined(*(_study_date(name, status.child(key)) for key, name in DATES.items())),
        "Registry dates": _joined(
            _date("first submitted", status.text("studyFirstSubmitDate")),
            _date("results posted", status.child("resultsFirstPostDateStruct").text("date")),
        ),
        "Sponsor": _sponsors(protocol.child("sponsorCollaboratorsModule")),
        **_sites(protocol.child("contactsLocationsModule").children("locations")),
        "Data monitoring committee": {"true": "yes", "false": "no"}.get(
            protocol.child("oversightModule").words("oversightHasDmc"), ""
        ),
        "Plan to share participants' data": sharing.words("ipdSharing"),
        "Planned follow-up of each participant": protocol.child("designModule").text("targetDuration"),
        "Sampling": protocol.child("eligibilityModule").words("samplingMethod"),
        "Specimens kept": markup_text(protocol.child("designModule").child("bioSpec").raw("description")),
        "Keywords": _joined(*protocol.child("conditionsModule").texts("keywords")),
    }
    for label, value in fields.items():
        section.add_field(label, value, [OVERVIEW])
    for key in ("briefSummary", "detailedDescription"):
        for block in markup_blocks(protocol.child("descriptionModule").raw(key)):
            for sentence in SENTENCE_END.split(block.text):
                section.add(sentence, [OVERVIEW, "Summary"])


def _joined(*parts: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, parts)))


def _status(module: Fields) -> str:
    status, known, reason = module.words("overallStatus"), module.words("lastKnownStatus"), module.raw("whyStopped")
    return _joined(
        STATUS_MEANINGS.get(status, status),
        known and f"last known: {known}",
        reason and f"why it stopped: {markup_text(reason)}",
    )


def _study_date(name: str, date: Fields) -> str:
    return _date(f"planned {name}" if date.words("type") == "estimated" else name, date.text("date"))


def _date(name: str, written: str) -> str:
    if parts := DATE.fullmatch(written):
        month = calendar.Month(int(parts["month"])).name.title()  # Unlike month_name, whatever the locale.
        written = f"{(parts['day'] or '').lstrip('0')} {month} {parts['year']}"
    return written and f"{name} {written.strip()}"


def _sponsors(module: Fields) -> str:
    lead = module.child("leadSponsor")
    others = ", ".join(filter(None, (each.text("name") for each in module.children("collaborators"))))
    return _joined(
        lead.text("name") + " (industry)" * (lead.words("class") == "industry"), others and f"collaborators: {others}"
    )


def _sites(locations: list[Fields]) -> dict[str, str]:
    if not locations:
        return {}
    countries = Counter(filter(None, (site.text("country") for site in locations)))
    cities = list(dict.fromkeys(filter(None, (site.text("city") for site in locations))))
    count = f"{len(locations)} sites (multicenter)" if len(locations) > 1 else "1 site"
    if countries:
        count += f" in {len(countries)} {'country' if len(countries) == 1 else 'countries'}: {', '.join(countries)}"
    return {"Sites listed": count, "Cities": ", ".join(cities) if len(cities) <= MOST_CITIES else ""}
