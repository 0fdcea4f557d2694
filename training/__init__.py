"""Recipes, data and the trainer."""

from mgnet_ctr.trials.extras import require

require("datasets", "training")
