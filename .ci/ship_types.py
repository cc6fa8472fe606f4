"""A build hook. A lone module cannot be marked py.typed, so ship a copy as its stub package."""

import shutil
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShipTypes(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        copy = shutil.copy(Path(self.root, "naive_bayes.py"), self.folder.name)
        build_data["force_include"][copy] = "naive_bayes-stubs/__init__.pyi"

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()
