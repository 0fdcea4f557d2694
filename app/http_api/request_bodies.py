"""The request schemas. By design, no field names a file on the server, a folder of trials or a reader."""

from typing import Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from mgnet_ctr.statements.fields import MAX_CONTEXT_CHARACTERS, MAX_STATEMENT_CHARACTERS
from mgnet_ctr.trials.trial import SECTIONS

MAX_STATEMENTS = 1_000
TRIAL_FORMS = "an NCT id, the word 'example', a record, or the trial's text"
EXAMPLE_BODY: dict[str, Any] = {"statement": "Nausea occurred in 62 of 200 patients on fictumab.", "primary": "example"}


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Statement(_Closed):
    model_config = ConfigDict(json_schema_extra={"examples": [EXAMPLE_BODY]})

    statement: str = Field(description=f"English text, up to {MAX_STATEMENT_CHARACTERS:,} characters.")
    primary: str | dict[str, Any] = Field(description=f"The trial: {TRIAL_FORMS}.")
    secondary: str | dict[str, Any] | None = Field(None, description="A second trial, for a comparison.")
    section: str | None = Field(None, description=f"One of {', '.join(SECTIONS)}. Left out, all are searched.")
    context: str | None = Field(
        None, description=f"The text that the statement stands in, up to {MAX_CONTEXT_CHARACTERS:,} characters."
    )


ONE, MANY = "one statement", "many statements"
Statements = Annotated[
    Annotated[Statement, Tag(ONE)] | Annotated[list[Statement], Field(max_length=MAX_STATEMENTS), Tag(MANY)],
    Discriminator(lambda body: MANY if isinstance(body, list) else ONE),
]


class CheckOptions(_Closed):
    rectify: Literal["logic", "paper", "none"] | None = Field(None, description="Left out, the server's default.")
    binary: bool | None = Field(None, description="Give only Entailment and Contradiction.")


class NoOptions(_Closed):
    pass


class AuditForm(_Closed):
    document: UploadFile = Field(description="The write-up. Its name's ending gives its format.")
    trial: str | None = Field(None, description="An NCT id or 'example'. Left out, the trial that the document names.")
    record: UploadFile | None = Field(None, description="The trial's record as a file, in place of `trial`.")
