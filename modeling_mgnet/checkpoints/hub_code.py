"""The flat copy of the inference code that lets a checkpoint load without this package."""

import re
from importlib.util import find_spec
from pathlib import Path

from mgnet_ctr.modeling_mgnet.configuration_ensemble import IS_HUB_CODE, TASK, EnsembleConfig
from mgnet_ctr.modeling_mgnet.members.member_types import MEMBER_TYPES

ENTRY = "ctr_entailment"
"""Everything points at one module; otherwise config, model and pipeline would load as different packages."""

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
    "text2num",
    "pint",
    "beautifulsoup4",
    "markdown-it-py",
    "defusedxml",
)

_OWN_IMPORT = re.compile(r"^([ \t]*from )(mgnet_ctr\.(?:\w+\.)+|\.)(\w+)(?= import )", re.MULTILINE)


def requirements(config: EnsembleConfig) -> list[str]:
    own = {name for member in config.members.values() for name in MEMBER_TYPES[member["model_type"]].requirements}
    return [*REQUIREMENTS, *sorted(own)]


def _source_file(package: str, module: str) -> Path:
    if IS_HUB_CODE:
        return Path(__file__).with_name(f"{module}.py")
    spec = find_spec(package + module)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin)


def write_code(folder: Path) -> None:
    """Follows imports from the entry module, and makes them relative."""
    waiting = [("mgnet_ctr.pipelines.", ENTRY)]
    written = set()
    while waiting:
        package, module = waiting.pop()
        if module not in written:
            written.add(module)
            source = _source_file(package, module).read_text(encoding="utf-8")
            waiting += [(package, module) for _, package, module in _OWN_IMPORT.findall(source)]
            (folder / f"{module}.py").write_text(_OWN_IMPORT.sub(r"\1.\3", source), encoding="utf-8")
