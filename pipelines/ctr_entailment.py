"""The ctr-entailment pipeline. A checkpoint's config points at this module for all three of its classes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo
from transformers import Pipeline

from mgnet_ctr.modeling_mgnet.configuration_ensemble import TASK, EnsembleConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.joint_inference import ask_relations, rectify_results
from mgnet_ctr.pipelines.judging import Judgement, judge_queries
from mgnet_ctr.pipelines.results import Result, to_result
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary

__all__ = ["CtrEntailmentPipeline", "EnsembleConfig", "EnsembleModel"]

RECTIFY_MODES = ("logic", "paper", "none")
OPTIONS = ("rectify", "binary", "trials", "batch_size")
STATEMENTS_AT_ONCE = 256
"""Enough to find batches of like length, and few enough that memory does not follow the job."""


@dataclass(frozen=True)
class Options:
    rectify: str
    binary: bool
    trials: str | Path | None
    batch_size: int | None


class CtrEntailmentPipeline(Pipeline):
    """Checks statements against clinical trial reports.

    >>> check = pipeline("ctr-entailment")
    >>> check({"statement": "Nausea was more common on the drug.", "primary": "NCT01234567"})
    """

    model: EnsembleModel
    # Each member loads its own tokenizer.
    _load_tokenizer = _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, model: EnsembleModel, task: str = TASK, **kwargs: Any) -> None:
        if not hasattr(model, "load_members"):
            raise InputError(f"{model.name_or_path} is not an mgnet-ctr checkpoint. Train one with it as --backbone.")
        self._defaults = {key: kwargs.pop(key) for key in OPTIONS if key in kwargs}
        super().__init__(model, task=task, **kwargs)
        self._library = lru_cache(maxsize=8)(TrialLibrary)
        self.options()
        model.load_members()

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """One result for one dict, and a list in the same order for a list, tuple, iterator or Dataset of them.

        Args:
            rectify: "logic" (the default where the model has a joint network), "paper" or "none".
            binary: Give only the benchmark's two labels.
            trials: A folder in which NCT ids are looked up first.
            batch_size: Statements in one pass through a member. Left out, a token budget decides.
        """
        if isinstance(inputs, Mapping | Query | str | bytes) or not isinstance(inputs, Iterable):
            return self([inputs], **options)[0]
        chosen = self.options(**options)
        queries = self.preprocess(list(inputs), chosen)
        results = []
        for start in range(0, len(queries), STATEMENTS_AT_ONCE):
            results += self.postprocess(self._forward(queries[start : start + STATEMENTS_AT_ONCE], chosen), chosen)
        return self.rectify(queries, results, chosen.rectify, chosen.batch_size)

    def options(self, **given: Any) -> Options:
        """A call's options over the pipeline's own, checked."""
        if unknown := given.keys() - OPTIONS:
            raise InputError(f"Unknown option {', '.join(sorted(unknown))}. The options are {', '.join(OPTIONS)}.")
        options = self._defaults | {key: value for key, value in given.items() if value is not None}
        can_rectify = self.model.config.joint_member is not None and self.model.gives_verdicts
        rectify = options.get("rectify") or ("logic" if can_rectify else "none")
        if rectify not in RECTIFY_MODES:
            raise InputError(f"Unknown rectify mode {rectify!r}. Use one of {', '.join(RECTIFY_MODES)}.")
        if rectify != "none" and not can_rectify:
            raise InputError(
                f'rectify="{rectify}" needs verdicts and a joint network, and this model lacks one. Leave it out.'
            )
        batch_size = options.get("batch_size")
        if batch_size is not None and not (isinstance(batch_size, int) and batch_size > 0):
            raise InputError(f"batch_size must be a whole number from 1, not {batch_size!r}.")
        return Options(rectify, bool(options.get("binary")) or rectify == "paper", options.get("trials"), batch_size)

    def rectify(
        self, queries: Sequence[Query], results: Sequence[Result], mode: str, batch_size: int | None = None
    ) -> list[Result]:
        """Rectifies results that were computed with rectify="none". Give all the statements on a trial together."""
        if mode == "none":
            return list(results)
        relate = partial(ask_relations, self.model, batch_size=batch_size)
        return rectify_results(self.model.config, queries, results, mode, relate)

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> CommitInfo:  # type: ignore[override]
        return self.model.push_to_hub(repo_id, **kwargs)

    def _sanitize_parameters(self, **unused: Any) -> tuple[dict, dict, dict]:
        return {}, {}, {}  # The three steps below take whole batches and one `Options`.

    def preprocess(self, rows: list[Any], options: Options) -> list[Query]:  # type: ignore[override]
        library = self._library(options.trials)
        queries = []
        for number, row in enumerate(rows):
            try:
                queries.append(read_query(row, library))
            except InputError as error:
                raise (InputError(f"Input {number}: {error}") if len(rows) > 1 else error) from None
        return queries

    def _forward(self, queries: list[Query], options: Options) -> list[Judgement]:  # type: ignore[override]
        return judge_queries(self.model, queries, options.batch_size)

    def postprocess(self, judgements: list[Judgement], options: Options) -> list[Result]:  # type: ignore[override]
        return [to_result(each, self.model.config, options.binary) for each in judgements]
