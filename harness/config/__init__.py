"""From a YAML file to a checked `Experiment`."""

from harness.config.experiment import Experiment, load_config, shipped_folder

__all__ = ["Experiment", "load_config", "shipped_folder"]
