"""The ctr-entailment pipeline. A checkpoint's config points at this module for all three of its classes."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import CommitInfo
from transformers import Pipeline

from mgnet_ctr.modeling_mgnet.configuration_ensemble import TASK, EnsembleConfig
from mgnet_ctr.modeling_mgnet.modeling_ensemble import EnsembleModel
from mgnet_ctr.pipelines.audit.auditing import NamedDocument, audit_document
from mgnet_ctr.pipelines.joint_inference import ask_relations, rectify_results
from mgnet_ctr.pipelines.judging import Judgement, judge_queries
from mgnet_ctr.pipelines.results import Result, to_result
from mgnet_ctr.pipelines.second_reader.reader_client import ReaderClient
from mgnet_ctr.pipelines.second_reader.second_reading import read_again
from mgnet_ctr.statements.fields import read_query
from mgnet_ctr.statements.query import Query
from mgnet_ctr.statements.trial_text import trial_or_reference
from mgnet_ctr.trials.errors import InputError
from mgnet_ctr.trials.library import TrialLibrary

__all__ = ["CtrEntailmentPipeline", "EnsembleConfig", "EnsembleModel"]

RECTIFY_MODES = ("logic", "paper", "none")
OPTIONS = ("rectify", "binary", "trials", "batch_size", "reader", "reader_model")
STATEMENTS_AT_ONCE = 256
"""The statements judged together: enough to batch by length, and few enough to bound memory on a large job."""


@dataclass(frozen=True)
class Options:
    rectify: str
    binary: bool
    trials: str | Path | TrialLibrary | None
    batch_size: int | None
    reader: str | None = None
    reader_model: str | None = None


class CtrEntailmentPipeline(Pipeline):
    """Checks statements against clinical trial reports. Threads may share it.

    >>> check = pipeline("ctr-entailment")
    >>> check({"statement": "Nausea was more common on the drug.", "primary": "NCT01234567"})
    """

    model: EnsembleModel
    _model_lock: threading.Lock
    _libraries: Callable[[str | Path | None], TrialLibrary]
    _readers: Callable[[str, str], ReaderClient]
    # Each member loads its own tokenizer.
    _load_tokenizer = _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, model: EnsembleModel, task: str = TASK, **kwargs: Any) -> None:
        if not hasattr(model, "load_members"):
            raise InputError(f"{model.name_or_path} is not an mgnet-ctr checkpoint. Train one with it as --backbone.")
        self._defaults = {key: kwargs.pop(key) for key in OPTIONS if key in kwargs}
        super().__init__(model, task=task, **kwargs)
        self.__dict__ |= _unshared_state()
        model.load_members(with_joint=self.options().rectify != "none")

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the lock, the connections and the reader's key out of a pickle, such as `Dataset.map` makes."""
        unshared = _unshared_state()
        return {name: value for name, value in self.__dict__.items() if name not in unshared}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state | _unshared_state()

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Checks statements. Returns one result for a dict, or a list in order for a list, tuple, iterator or Dataset.

        Args:
            rectify: "logic" (the default where the model has a joint network), "paper" or "none".
            binary: Give only the benchmark's two labels.
            trials: A folder in which NCT ids are looked up first, or a `TrialLibrary`.
            batch_size: Statements in one pass through a member. Left out, a token budget decides. A CPU that computes
                in reduced precision always takes one, so that no score depends on its batch.
            reader: The base address of an OpenAI-compatible server, which gets the flagged claims. False: none.
            reader_model: The name of the model on that server.
        """
        if isinstance(inputs, Mapping | Query | str | bytes) or not isinstance(inputs, Iterable):
            return self([inputs], **options)[0]
        chosen = self.options(**options)
        queries = self.preprocess(list(inputs), chosen)
        return self.review(queries, self.judge(queries, chosen), chosen)

    def audit(self, document: str | Path | NamedDocument, trial: object = None, **options: Any) -> dict[str, Any]:
        """Checks a whole write-up, given as text or as a `Path`, against the trial that it reports.

        Takes a call's options, and `progress`, a function that is told the sentences done and their total.
        """
        return audit_document(self, document, trial_or_reference(trial), **options)

    def judge(self, queries: list[Query], options: Options) -> list[Result]:
        """Runs the first half of a call, judging each statement independently, so several callers can share a batch."""
        results = []
        for start in range(0, len(queries), STATEMENTS_AT_ONCE):
            results += self.postprocess(self._forward(queries[start : start + STATEMENTS_AT_ONCE], options), options)
        return results

    def review(self, queries: list[Query], results: list[Result], options: Options) -> list[Result]:
        """Runs the second half of a call: the second reader, then rectification among one caller's statements."""
        if reader := self.reader(options):
            results = read_again(reader, self.model.config, queries, results)
        return self.rectify(queries, results, options.rectify, options.batch_size)

    def library(self, options: Options) -> TrialLibrary:
        return options.trials if isinstance(options.trials, TrialLibrary) else self._libraries(options.trials)

    def reader(self, options: Options) -> ReaderClient | None:
        return self._readers(options.reader, options.reader_model) if options.reader and options.reader_model else None

    def options(self, **given: Any) -> Options:
        """Merges a call's options over the pipeline's defaults, and validates them."""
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
        binary = bool(options.get("binary")) or rectify == "paper"
        chosen = Options(rectify, binary, options.get("trials"), batch_size, *_reader_options(options))
        self.reader(chosen)  # Reports a bad address or a missing library before any work is done.
        return chosen

    def rectify(
        self, queries: Sequence[Query], results: Sequence[Result], mode: str, batch_size: int | None = None
    ) -> list[Result]:
        """Rectifies results that were computed with rectify="none". Give all the statements on a trial together."""
        if mode == "none":
            return list(results)

        def relate(pairs: Sequence[tuple[Query, Query]]) -> list[np.ndarray]:
            if not pairs:
                return []  # Most calls have none, and need not wait for the model.
            with self._model_lock:
                return ask_relations(self.model, pairs, batch_size)

        return rectify_results(self.model.config, queries, results, mode, relate)

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> CommitInfo:  # type: ignore[override]
        return self.model.push_to_hub(repo_id, **kwargs)

    def _sanitize_parameters(self, **unused: Any) -> tuple[dict, dict, dict]:
        return {}, {}, {}  # The three steps below take whole batches and one `Options`.

    def preprocess(self, rows: list[Any], options: Options) -> list[Query]:  # type: ignore[override]
        library = self.library(options)
        queries = []
        for number, row in enumerate(rows):
            try:
                queries.append(read_query(row, library))
            except InputError as error:
                raise (InputError(f"Input {number}: {error}") if len(rows) > 1 else error) from None
        return queries

    def _forward(self, queries: list[Query], options: Options) -> list[Judgement]:  # type: ignore[override]
        with self._model_lock:
            return judge_queries(self.model, queries, options.batch_size)

    def postprocess(self, judgements: list[Judgement], options: Options) -> list[Result]:  # type: ignore[override]
        return [to_result(each, self.model.config, options.binary) for each in judgements]


def _unshared_state() -> dict[str, Any]:
    """Creates the lock and caches that each copy of a pipeline has for itself.

    The lock makes threads take turns at the model: one pass fills the cores, and parallel passes multiply memory.
    """
    return {
        "_model_lock": threading.Lock(),
        "_libraries": lru_cache(maxsize=8)(TrialLibrary),
        "_readers": lru_cache(maxsize=8)(ReaderClient),
    }


def _reader_options(options: dict[str, Any]) -> tuple[str | None, str | None]:
    reader, model = options.get("reader"), options.get("reader_model")
    if reader is False or not (reader or model):
        return None, None
    if not all(isinstance(each, str) and each.strip() for each in (reader, model)):
        raise InputError(
            'A second reader needs both an address and a model: reader="http://localhost:8000/v1" and '
            'reader_model="NAME", or --reader and --reader-model.'
        )
    return reader, model
