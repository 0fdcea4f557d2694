"""The reply schemas for the OpenAPI page. Replies are not validated against them at run time, only in tests."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field

Label = Literal["Entailment", "Contradiction", "NotAddressed"]
Probability = Annotated[float, Field(ge=0, le=1)]
OutcomeType = Literal["primary", "secondary", "other"]


class Line(TypedDict):
    trial: Literal["primary", "secondary"]
    section: str
    index: int
    text: str
    context: str
    score: NotRequired[Probability]


class Claim(TypedDict):
    start: int
    end: int
    text: str
    label: Label
    score: Probability
    record: str | None
    evidence: list[Line]
    judged_by: Literal["arithmetic", "model", "reader"]


class Criterion(TypedDict):
    text: str
    kind: Literal["inclusion", "exclusion"]
    status: Literal["met", "failed", "not stated"]
    score: Probability
    quote: str | None
    index: int


class Result(TypedDict):
    """A model without a verdict head gives null for `label`, `score` and `scores`. Only a patient has `criteria`."""

    label: Label | None
    score: Probability | None
    scores: dict[Label, Probability] | None
    needs_review: bool
    rectified: bool
    calculation: str | None
    evidence: list[Line]
    claims: list[Claim]
    criteria: NotRequired[list[Criterion]]


class Passage(TypedDict):
    statement: str
    place: dict[str, Any]


class Sentence(Result, Passage):
    pass


class Outcome(TypedDict):
    type: OutcomeType | Literal["unregistered"]
    title: str
    status: Literal["reported", "mentioned", "omitted"]
    called: OutcomeType | None
    finding: str | None
    note: str | None
    sentences: list[Passage]
    evidence: list[Line]


class Harm(TypedDict):
    kind: Literal["deaths", "serious", "event"]
    title: str
    arms: list[dict[str, Any]]
    mentioned: bool
    finding: str | None
    sentences: list[Passage]
    evidence: list[Line]


class AuditedTrial(TypedDict):
    id: str
    title: str
    date: str | None
    has_results: bool


class Audit(TypedDict):
    trial: AuditedTrial
    document: dict[str, Any]
    sentences: list[Sentence]
    skipped: list[Passage]
    outcomes: list[Outcome]
    harms: list[Harm]


class Limits(TypedDict):
    body_bytes: int
    statements: int
    statement_characters: int
    open_requests: int


class Health(TypedDict):
    status: Literal["ok"]
    model: str
    has_reader: bool
    limits: Limits


class Refusal(TypedDict):
    detail: str
