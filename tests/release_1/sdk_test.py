"""Builds sources that were written for release 1 against an installed tree, and runs them."""

import json
import unittest
from typing import Any

from release_1_support import HERE, InstalledCase, figures


def brought_in(header: str, headers: dict[str, Any]) -> set[str]:
    """Returns the header, and all that it included in release 1, directly or not."""
    return {header}.union(*(brought_in(other, headers) for other in headers[header]["includes"]))


class SdkTest(InstalledCase):
    def ctest(self) -> None:
        self.call("ctest", "--test-dir", "build", "--output-on-failure", "--no-tests=error")

    def test_every_name_compiles_and_links(self) -> None:
        self.build(self.copy("sdk"))
        self.ctest()

    def test_each_header_compiles_alone_and_brings_in_what_it_did(self) -> None:
        headers = json.loads((HERE / "sdk/headers.json").read_text())
        self.assertEqual(len(headers), 46)
        alone = self.copy("sdk") / "alone"
        alone.mkdir()
        for header in headers:
            uses = [headers[other]["use"] for other in sorted(brought_in(header, headers))]
            (alone / header).with_suffix(".cpp").write_text("\n".join([f"#include <voxflow/{header}>", *uses, ""]))
        self.build(self.folder, "alone")

    def test_the_example_builds_passes_its_test_and_runs(self) -> None:
        self.build(self.copy("example"))
        self.ctest()
        # The operators are looked for on the plugin path first, so a shipped one of the same name does no harm.
        edges = figures(self.voxflow("run", "example.json", "--plugin-path", "build"))
        self.assertEqual(edges["facts.kind"], "scalar")
        self.assertGreater(float(edges["facts.max"]), 0)
        cloud = self.measure("read_volume", "cloud.vdb")
        self.assert_close([cloud["min"], cloud["max"]], [0, 1])
        # A twist keeps the volume of the ring, which is 2 pi^2 R r^2.
        self.assert_close(cloud["volume"], 1.234, 0.03)

    def test_the_survey_plugin_builds_and_runs(self) -> None:
        self.build(self.copy("plugin"))
        done = self.voxflow("run", "pipeline.json", "--plugin-path", "build")
        self.assertEqual(done.stdout, (self.folder / "printed.txt").read_text())


if __name__ == "__main__":
    unittest.main()
