import pytest


@pytest.fixture(scope="session")
def command_line(tiny_backbone, fictional_benchmark):
    """Gives the arguments of a short run of a recipe on tiny backbones. Later arguments win."""

    def build(recipe, folder, *more):
        backbones = ["--backbone", tiny_backbone(), "--generative_backbone", tiny_backbone("t5")]
        data = ["--data", fictional_benchmark, "--translator", "none", "--nli", "none", "--max_examples", 8]
        schedule = ["--max_steps", 2, "--per_device_train_batch_size", 2, "--gradient_accumulation_steps", 1]
        quiet = ["--use_cpu", "--disable_tqdm", "true"]
        return list(map(str, ["--recipe", recipe, "--output_dir", folder, *backbones, *data, *schedule, *quiet, *more]))

    return build
