"""Builds the Eligibility section of a registry study."""

from typing import Literal

from mgnet_ctr.trials.readers.criteria_headings import add_criteria
from mgnet_ctr.trials.readers.record_fields import Fields, parse_number
from mgnet_ctr.trials.readers.registry_markup import Block, markup_blocks, markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.readers.typed_lists import MARKER
from mgnet_ctr.trials.tables import AgeLimit, SexLimit

DAYS = 365.25
UNITS_IN_YEAR = {"year": 1, "month": 12, "week": DAYS / 7, "day": DAYS, "hour": DAYS * 24, "minute": DAYS * 24 * 60}
SEXES: tuple[Literal["all", "female", "male"], ...] = ("all", "female", "male")
YES_OR_NO = {"true": "Yes", "false": "No"}


def add_eligibility(
    section: SectionBuilder, protocol: Fields
) -> tuple[AgeLimit | None, AgeLimit | None, SexLimit | None]:
    """Adds the eligibility lines, and returns the limits on minimum age, maximum age and sex."""
    module = protocol.child("eligibilityModule")
    minimum_age = _add_age(section, "Minimum age", module.text("minimumAge"))
    maximum_age = _add_age(section, "Maximum age", module.text("maximumAge"))
    sex = _add_sex(section, module.words("sex"))
    section.add_field("Gender", markup_text(module.raw("genderDescription")))
    section.add_field("Accepts healthy volunteers", YES_OR_NO.get(module.words("healthyVolunteers"), ""))
    section.add_field("Conditions studied", "; ".join(protocol.child("conditionsModule").texts("conditions")))
    section.add_field("Study population", markup_text(module.raw("studyPopulation")))
    add_criteria(section, [_as_item(block) for block in markup_blocks(module.raw("eligibilityCriteria"))])
    return minimum_age, maximum_age, sex


def _as_item(block: Block) -> Block:
    """Turns a paragraph that starts with "-" or "•" into a list item. The registry leaves some lists as paragraphs."""
    marker = MARKER.match(block.text) if not block.depth and block.text.startswith(("-", "•")) else None
    return Block(block.text[marker.end() :], 1) if marker else block


def _add_age(section: SectionBuilder, label: str, written: str) -> AgeLimit | None:
    if written in ("", "N/A"):
        return None
    line = section.add(f"{label}: {written}")
    number, _, unit = written.lower().partition(" ")
    amount, units_in_year = parse_number(number), UNITS_IN_YEAR.get(unit.removesuffix("s"))
    return AgeLimit(amount / units_in_year, line) if amount is not None and units_in_year else None


def _add_sex(section: SectionBuilder, written: str) -> SexLimit | None:
    for sex in SEXES:
        if written == sex:
            return SexLimit(sex, section.add("Sex: All (female and male)" if sex == "all" else f"Sex: {sex.title()}"))
    section.add_field("Sex", written)
    return None
