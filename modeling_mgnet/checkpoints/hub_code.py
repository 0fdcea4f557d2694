"""The flat copy of the inference code that lets a checkpoint load without this package."""

import re
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from mgnet_ctr.modeling_mgnet.configuration_ensemble import IS_HUB_CODE, TASK, EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES

ENTRY = "ctr_entailment"
"""The module that config.json names for the config, model and pipeline.

Separate ones would load as separate packages.
"""

HUB_POINTERS = {
    "auto_map": {"AutoConfig": f"{ENTRY}.EnsembleConfig", "AutoModel": f"{ENTRY}.EnsembleModel"},
    "custom_pipelines": {TASK: {"impl": f"{ENTRY}.CtrEntailmentPipeline", "pt": ["AutoModel"]}},
}

REQUIREMENTS = (
    "torch>=2.13",
    "transformers>=5.27,<6",
    "peft>=0.22",
    "psutil",
    "pydantic>=2.12",
    "bm25s",
    "PyStemmer",
    "text2num>=3",
    "pint",
    "pysbd",
    "beautifulsoup4",
    "markdown-it-py",
    "defusedxml",
    "cachetools",
    "tenacity>=9",
)

_OWN_IMPORT = re.compile(r"^([ \t]*from )(mgnet_ctr\.(?:\w+\.)+|\.)(\w+)(?= import )", re.MULTILINE)
_MEMBER_IMPORT = re.compile(r"^from \S*\.modeling_\w+ import (.+)\n", re.MULTILINE)
_MEMBER_LIST = re.compile(r"^(_CLASSES: .*? = \(\n).*?^\)", re.MULTILINE | re.DOTALL)


def requirements(config: EnsembleConfig) -> list[str]:
    own = {name for member in config.members.values() for name in MEMBER_TYPES[member["model_type"]].requirements}
    return [*REQUIREMENTS, *sorted(own)]


def write_code(folder: Path, config: EnsembleConfig) -> None:
    """Copies the modules that this model's pipeline imports, and makes their imports relative."""
    used = sorted({MEMBER_TYPES[member["model_type"]].__name__ for member in config.members.values()})

    def read(package: str, module: str) -> str:
        source = _source_file(package, module).read_text(encoding="utf-8")
        return _with_only(used, source) if module == "member_types" else source

    for module, source in _imported_modules(read):
        (folder / f"{module}.py").write_text(_OWN_IMPORT.sub(r"\1.\3", source), encoding="utf-8")


def code_files(folder: Path) -> set[str]:
    """Returns the file names of a checkpoint's modules, leaving out any files that the user put in its folder."""

    def read(_package: str, module: str) -> str:
        file = folder / f"{module}.py"
        return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""

    return {f"{module}.py" for module, source in _imported_modules(read) if source}


def _imported_modules(read: Callable[[str, str], str]) -> Iterator[tuple[str, str]]:
    """Follows imports from the entry module, and gives each module's name and source."""
    waiting = [("mgnet_ctr.pipelines.", ENTRY)]
    seen = set()
    while waiting:
        package, module = waiting.pop()
        if module not in seen:
            seen.add(module)
            source = read(package, module)
            waiting += [(package, module) for _, package, module in _OWN_IMPORT.findall(source)]
            yield module, source


def _source_file(package: str, module: str) -> Path:
    if IS_HUB_CODE:
        return Path(__file__).with_name(f"{module}.py")
    spec = find_spec(package + module)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin)


def _with_only(classes: list[str], member_types: str) -> str:
    """Takes the other kinds of member out of member_types.py, so that their modules are not copied."""
    source = _MEMBER_IMPORT.sub(lambda line: line[0] if set(line[1].split(", ")) & {*classes} else "", member_types)
    return _MEMBER_LIST.sub(rf"\1    {', '.join(classes)},\n)", source)
