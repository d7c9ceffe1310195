"""Builds a plugin that was written for SDK 1.1 against an installed tree, and runs it."""

import json
import shutil
import unittest

from release_2_support import HERE, RELEASE_1, InstalledCase, files_test


class PluginTest(InstalledCase):
    def test_every_new_name_compiles_and_links_and_the_plugin_runs(self) -> None:
        shutil.copytree(RELEASE_1 / "sdk", self.folder / "release_1/sdk")
        source = shutil.copytree(HERE / "sdk", self.folder / "release_2/sdk")
        plugins = self.build(source)
        # The second run replaces the folder that the first has written.
        for _ in range(2):
            self.voxflow("run", source / "pipeline.json", "--plugin-path", plugins)

        nodes = {
            "read": {"op": "read_volume", "path": "ramp.pile"},
            "plain": {"op": "write_volume", "in": "read", "path": "plain.nrrd"},
        }
        self.run_nodes(nodes, "--plugin-path", plugins)
        self.assert_close(files_test.parse_nrrd(self.folder / "plain.nrrd")["samples"], list(range(12)) * 64, 0.01)

        spot = {"kind": "vector", "unit": "mm", "voxels": 512, "max": 3}
        self.assert_holds(self.measure("read_volume", "spot.vdb"), spot)
        self.assertIn("gust", json.dumps(json.loads(self.voxflow("info", "spot.vdb", "--json").stdout)["choices"]))


if __name__ == "__main__":
    unittest.main()
