"""Turns cases into the members' inputs, and runs the members on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mgnet_ctr.modeling_mgnet.members.member_base import Features, Member, MemberConfig
from mgnet_ctr.modeling_mgnet.members.member_input import MemberInput
from mgnet_ctr.modeling_mgnet.members.member_running import Prediction
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.cases import Case
from mgnet_ctr.pipelines.line_features import line_features
from mgnet_ctr.pipelines.premises.premise_text import headed_lines, premise_for, written_lines


def member_input(case: Case, config: MemberConfig) -> MemberInput:
    """Writes a case in the form that a member reads. Training and inference both go through here."""
    trials = tuple(key.trial for key in case.lines)
    text = MemberInput(case.query.statement, line_trials=trials, other_statement=case.other_statement)
    match config.text_form:
        case "one text":
            return replace(text, premise=premise_for(case, config))
        case "bare lines":
            return replace(text, lines=tuple(case.query.line(key).text for key in case.lines))
        case "lines" | "lines with trials" as form:
            return replace(text, lines=tuple(written_lines(case, names_trials=form == "lines with trials")))
        case "lines with features":
            return replace(text, lines=tuple(headed_lines(case)), line_features=tuple(line_features(case)))
    return text


def encoded(member: Member, case: Case) -> Features:
    return member.encode(member_input(case, member.config))


def ask(
    model: EnsembleModel, names: Iterable[str], cases: Sequence[Case], batch_size: int | None = None
) -> list[dict[str, Prediction]]:
    """Returns the named members' predictions for each case."""
    said = model(names if cases else (), lambda config: [member_input(case, config) for case in cases], batch_size)
    return [{name: own[number] for name, own in said.items()} for number in range(len(cases))]
