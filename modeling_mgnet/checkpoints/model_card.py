"""The model card, generated from a checkpoint's config."""

from huggingface_hub import ModelCardData

from mgnet_ctr.modeling_mgnet.checkpoints.hub_code import requirements
from mgnet_ctr.modeling_mgnet.configuration_ensemble import TASK, EnsembleConfig

_TEMPLATE = """---
{metadata}
---

# mgnet-ctr: {recipe}

Checks a statement against one or two clinical trial reports. **It makes mistakes, and is not for clinical decisions.**

## Use

With Python 3.14 or later:

```
pip install {requirements}
```

```python
from transformers import pipeline

check = pipeline("{task}", model="REPOSITORY_OR_FOLDER", trust_remote_code=True)
check({{"statement": "More patients had nausea on the drug than on placebo.", "primary": "NCT01234567"}})
```

With the `mgnet-ctr` package installed, `import mgnet_ctr` first and leave out `trust_remote_code`.

## Members

| Member | Kind | Backbone | Gives |
|---|---|---|---|
{members}

## Training data

{data}

## Figures

{figures}

## Limits

- English only. It reads what the registry holds, not the trial's publications.
- NLI4CT (Jullien et al., 2023) covers breast cancer trials only.
  Its labels take an unlisted event not to have occurred.
- Probabilities are calibrated, if at all, on statements like those above.
  Read the evidence, above all where `needs_review` is true.

## Licences

The code is under Apache-2.0{weights}. Each backbone and data set keeps its own terms.

{licences}
"""

_BACKBONE_LICENCES = {
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": (
        "MIT. It was trained on MultiNLI, FEVER-NLI, LingNLI, WANLI and ANLI. **ANLI is for non-commercial use only.**"
    ),
    "cross-encoder/ms-marco-MiniLM-L6-v2": (
        "Apache-2.0. It was trained on MS MARCO. **MS MARCO is for non-commercial research only.**"
    ),
    "cross-encoder/nli-deberta-v3-small": "Apache-2.0. It was trained on SNLI and MultiNLI.",
}
_DATA_LICENCES = {
    "NLI4CT": "Its authors state none.",
    "NLI4PR": "MIT.",
    "ClinicalTrials.gov": "Its records are under that site's terms and conditions.",
}
"""A data set is listed where the description of the training data names it."""


def model_card(config: EnsembleConfig) -> str:
    on_hub = sorted({backbone["name"] for backbone in config.backbones.values() if backbone.get("revision")})
    is_default = config.card.get("recipe") == "default"  # Whoever trains other weights chooses their licence.
    metadata = ModelCardData(
        license="apache-2.0" if is_default else None,
        language="en",
        library_name="transformers",
        tags=[TASK, "clinical-trials", "natural-language-inference", "nli4ct"],
        base_model=on_hub or None,
    )
    rows = [f"| {row['data']} | {row['measure']} | {row['value']:.3f} |" for row in config.card.get("figures", ())]
    return _TEMPLATE.format(
        metadata=metadata.to_yaml(),
        recipe=config.card.get("recipe", "ensemble"),
        requirements=" ".join(f'"{requirement}"' for requirement in requirements(config)),
        task=TASK,
        weights=", and so are the heads and adapters" if is_default else "",
        licences="\n".join(f"- {name}: {terms}" for name, terms in _licences(config).items()),
        members="\n".join(_member_row(config, name) for name in config.members),
        data="\n".join(f"- {item}" for item in config.card.get("data", ())) or "Not recorded.",
        figures="\n".join(["| Data | Measure | Value |", "|---|---|---|", *rows]) if rows else "None were measured.",
    )


def _licences(config: EnsembleConfig) -> dict[str, str]:
    backbones = (backbone["name"] for backbone in config.backbones.values())
    data = " ".join(config.card.get("data", ()))
    return {name: _BACKBONE_LICENCES.get(name, "See its own model card.") for name in backbones} | {
        name: terms for name, terms in _DATA_LICENCES.items() if name in data
    }


def _member_row(config: EnsembleConfig, name: str) -> str:
    member = config.members[name]
    roles = {
        "verdicts": config.verdict_weights,
        "evidence": config.evidence_weights,
        "relations": [config.joint_member],
    }
    gives = ", ".join(role for role, names in roles.items() if name in names)
    origin = "none"
    if backbone := config.backbones.get(member["backbone"]):
        commit = f"at {backbone['revision'][:10]}" if backbone.get("revision") else "(held in this checkpoint)"
        origin = f"{backbone['name']} {commit}"
    return f"| {name} | {member['model_type']} | {origin} | {gives} |"
