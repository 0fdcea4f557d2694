"""Builds the Intervention section of a registry study: its design, arms and interventions."""

import re
from collections import defaultdict
from collections.abc import Iterable

from mgnet_ctr.trials.readers.record_fields import Fields
from mgnet_ctr.trials.readers.registry_markup import markup_blocks, markup_text
from mgnet_ctr.trials.readers.section_builder import SectionBuilder
from mgnet_ctr.trials.tables import Arm, Group

WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+")
MASKING = {"none": "open label (no masking)", "": ""}


def add_arms(section: SectionBuilder, protocol: Fields, result_groups: Iterable[Group]) -> tuple[Arm, ...]:
    _add_design(section, protocol.child("designModule"))
    module = protocol.child("armsInterventionsModule")
    arms = module.children("armGroups")
    for arm in arms:
        label, kind = arm.text("label"), arm.words("type")
        section.add(f"Arm: {label} ({kind})" if kind else f"Arm: {label}", [label])
        for block in markup_blocks(arm.raw("description")):
            section.add(block.text, [label])

    # An intervention's lines belong to each of its arms; every other line, to the arm in its heading.
    lines_of: defaultdict[str, list[int]] = defaultdict(list)
    interventions_of: defaultdict[str, list[str]] = defaultdict(list)
    for intervention in module.children("interventions"):
        lines = _add_intervention(section, intervention)
        for label in intervention.texts("armGroupLabels"):
            lines_of[label.casefold()] += lines
            interventions_of[label.casefold()].append(intervention.text("name"))
    _add_new_descriptions(section, result_groups)
    for line in section.lines:
        lines_of[line.context.casefold()].append(line.index)
    return tuple(
        Arm(
            Group(arm.text("label"), markup_text(arm.raw("description"))),
            arm.words("type"),
            tuple(interventions_of[arm.text("label").casefold()]),
            tuple(sorted(set(lines_of[arm.text("label").casefold()]))),
        )
        for arm in arms
    )


def _add_design(section: SectionBuilder, module: Fields) -> None:
    design = module.child("designInfo")
    masking = design.child("maskingInfo")
    phases = [phase.replace("_", " ").lower().replace("phase", "phase ") for phase in module.texts("phases")]
    level, masked = masking.words("masking"), ", ".join(masking.texts("whoMasked")).replace("_", " ").lower()
    parts = [
        module.words("studyType"),
        "/".join(phase for phase in phases if phase != "na"),
        design.words("allocation").replace("non ", "non-"),
        design.words("interventionModel") and f"{design.words('interventionModel')} assignment",
        design.words("observationalModel"),
        design.words("timePerspective"),
        MASKING.get(level, f"{level}-blind") + (f" (masked: {masked})" if masked else ""),
        design.words("primaryPurpose") and f"purpose: {design.words('primaryPurpose')}",
    ]
    section.add_field("Design", ", ".join(part for part in parts if part not in ("", "na")))
    section.add_field("Design details", markup_text(design.raw("interventionModelDescription")))
    section.add_field("Masking details", markup_text(masking.raw("maskingDescription")))


def _add_intervention(section: SectionBuilder, intervention: Fields) -> list[int]:
    name, other_names = intervention.text("name"), ", ".join(intervention.texts("otherNames"))
    headings = ["; ".join(intervention.texts("armGroupLabels"))]
    title = f"{intervention.words('type').capitalize() or 'Intervention'}: {name}"
    if other_names:
        title += f" (also called {other_names})"
    first, *others = [block.text for block in markup_blocks(intervention.raw("description"))] or [""]
    texts = [f"{title}: {first}" if first else title, *(f"{name}: {text}" for text in others)]
    return [section.add(text, headings) for text in texts]


def _add_new_descriptions(section: SectionBuilder, groups: Iterable[Group]) -> None:
    """Adds the result tables' descriptions of groups where they have new words. Some give a dose found nowhere else."""
    said = {tuple(_words(line.text)) for line in section.lines}
    words_under: defaultdict[str, set[str]] = defaultdict(set)
    for line in section.lines:
        for label in {line.context, *line.context.split("; ")}:
            words_under[label.casefold()].update(_words(line.text))
    for group in dict.fromkeys(groups):
        if group.is_total:
            continue
        known = words_under[group.title.casefold()]
        known.update(_words(group.title))
        for paragraph in group.description.split("\n"):
            words = tuple(_words(paragraph))
            if words not in said and not known.issuperset(words):
                section.add(paragraph, [group.title])
                said.add(words)
                known.update(words)


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())
