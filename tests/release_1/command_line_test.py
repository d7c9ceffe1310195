"""Exercises each command, option, environment variable and exit status of release 1, and the keys of its JSON."""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from release_1_support import HERE, InstalledCase, RunnerCase, figures

CUBE: dict[str, Any] = {
    "cube": {"op": "box", "size": "${side}"},
    "facts": {"op": "measure", "in": "cube"},
    "say": {"op": "print", "values": {"volume": {"$expr": "facts.volume * factor"}}},
    "save": {"op": "write_mesh", "in": "cube", "path": "${out}"},
}
SPONGE = {
    "sponge": {"op": "menger", "level": 3},
    "parts": {"op": "components", "in": "sponge"},
    "say": {"op": "print", "values": {"parts": {"$expr": "parts.count"}}},
}
RANK = {
    "bricks": int,
    "seconds": float,
    "peak_memory_bytes": int,
    "spilled_bytes": int,
    "sent_bytes": int,
    "merged_bytes": int,
}


def by_name(entries: list[Any]) -> dict[str, Any]:
    return {entry["name"]: entry for entry in entries}


class CommandLineTest(RunnerCase):
    def setUp(self) -> None:
        super().setUp()
        self.save("cube.json", CUBE, params={"side": 2, "factor": 1, "out": None})

    def test_help(self) -> None:
        for words in ["--help"], ["-h"], ["help"], ["run", "--help"]:
            text = self.voxflow(*words).stdout
            for word in "run", "check", "draw", "ops", "graphs", "schema", "--set":
                self.assertIn(word, text)

    def test_version(self) -> None:
        for word in "--version", "version":
            self.assertRegex(self.voxflow(word).stdout, r"^voxflow \d+\.\d+\.\d+ \(SDK \d+\.\d+\)")

    def test_run_takes_a_file_or_standard_input(self) -> None:
        self.assertEqual(self.voxflow("run", "cube.json").stdout, "volume: 8\n")
        self.assertEqual(self.voxflow("run", "-", stdin=(self.folder / "cube.json").read_text()).stdout, "volume: 8\n")

    def test_a_file_comes_before_a_shipped_graph_of_its_name(self) -> None:
        shutil.copy(self.folder / "cube.json", self.folder / "fruit.json")
        self.assertEqual(self.voxflow("run", "fruit.json").stdout, "volume: 8\n")

    def test_set(self) -> None:
        for words in (
            "run cube.json --set side=3 --set factor=2",
            "--set=side=3 run --set=factor=2 cube.json",
            "run --set side=1,6,9 -- cube.json",
            "run cube.json --set side=[1,6,9] --set out=null",
        ):
            self.assertEqual(self.voxflow(*words.split()).stdout, "volume: 54\n", words)

    def test_check_finds_faults_and_runs_nothing(self) -> None:
        self.voxflow("check", "cube.json", "--set", "out=cube.ply")
        self.assertFalse((self.folder / "cube.ply").exists())
        self.voxflow("check", "porosity", "--set", "scan=absent.nrrd")
        self.voxflow("check", "-", stdin=(self.folder / "cube.json").read_text())
        self.save("bad.json", {"first": {"op": "box", "no_such_key": 1}, "second": {"op": "no_such_operator"}})
        faults = self.voxflow("check", "bad.json", status=2).stderr
        for word in "bad.json:1", "first", "no_such_key", "second", "no_such_operator":
            self.assertIn(word, faults)

    def test_draw(self) -> None:
        text = self.voxflow("draw", "cube.json", "--set", "side=3").stdout
        self.assertRegex(text, r"^digraph ")
        for name in CUBE:
            self.assertIn(name, text)
        edges = [line for line in text.splitlines() if "->" in line]
        self.assertEqual(sorted("dashed" in edge for edge in edges), [False, False, True])
        self.assertIn("fill_holes", self.voxflow("draw", "porosity").stdout)

    def test_ops(self) -> None:
        self.assertIn("marching_cubes", self.voxflow("ops").stdout)
        self.assertIn("keep_largest", self.voxflow("ops", "components").stdout)
        self.voxflow("ops", "no_such_operator", status=2)

    def test_ops_as_json(self) -> None:
        operators = by_name(json.loads(self.voxflow("ops", "--json").stdout))
        self.assertEqual(json.loads(self.voxflow("ops", "offset", "--json").stdout), [operators["offset"]])
        lists = {"inputs": list, "outputs": list, "params": list, "facts": list}
        for operator in operators.values():
            self.assert_holds(operator, {"plugin": str, "library": str, "help": str, "sink": bool, **lists})

        def check(operator: str, section: str, name: str, **expected: Any) -> None:
            self.assert_holds(by_name(operators[operator][section])[name], {"help": str, **expected})

        self.assertEqual([operators[name]["sink"] for name in ("box", "write_mesh")], [False, True])
        check("offset", "inputs", "sdf", type="volume", required=True, many=False, kinds=list)
        check("merge", "inputs", "meshes", type="mesh", many=True)
        check("histogram", "inputs", "within", required=False)
        check("offset", "outputs", "sdf", type="volume")
        check("offset", "params", "distance", type="number", required=True)
        check("sphere", "params", "segments", type="integer", required=False, default=16, min=float, max=float)
        check("sphere", "params", "radius", above=0)
        check("components", "params", "connectivity", choices=list)
        check("components", "facts", "count")

    def test_each_operator_keeps_its_name_with_the_plugin_in_front(self) -> None:
        for plugin, names in json.loads((HERE / "plugins.json").read_text()).items():
            for name in names:
                with self.subTest(f"{plugin}:{name}"):
                    (operator,) = json.loads(self.voxflow("ops", f"{plugin}:{name}", "--json").stdout)
                    self.assertTrue(Path(operator["library"]).is_file())

    def test_graphs(self) -> None:
        listed = self.voxflow("graphs").stdout
        for graph in (HERE / "graphs").glob("*.json"):
            self.assertIn(graph.stem, listed)
        self.assertIn("drain_diameter", self.voxflow("graphs", "hollow").stdout)
        self.assertIn("factor", self.voxflow("graphs", "cube.json").stdout)
        self.voxflow("graphs", "no_such_graph", status=2)

    def test_graphs_as_json(self) -> None:
        graphs = by_name(json.loads(self.voxflow("graphs", "--json").stdout))
        self.assertEqual(json.loads(self.voxflow("graphs", "hit_points", "--json").stdout), [graphs["hit_points"]])
        for graph in graphs.values():
            self.assert_holds(graph, {"file": str, "help": str, "params": list, "inputs": list, "outputs": list})
            self.assertTrue(Path(graph["file"]).is_file())
        self.assert_holds(by_name(graphs["emitter"]["params"])["mesh"], {"help": str, "required": True})
        self.assert_holds(by_name(graphs["emitter"]["params"])["count"], {"required": False, "default": 10000})
        self.assert_holds(graphs["hit_points"]["inputs"][0], {"name": "mesh", "type": "mesh", "help": str})
        self.assert_holds(graphs["hit_points"]["outputs"][0], {"name": "points"})

    def test_schema(self) -> None:
        text = self.voxflow("schema").stdout
        schema = json.loads(text)
        self.assertIn("json-schema.org", schema["$schema"])
        self.assertLessEqual({"voxflow", "help", "params", "inputs", "outputs", "nodes"}, set(schema["properties"]))
        self.assertIn('"keep_largest"', text)

    def test_quiet(self) -> None:
        words = ["run", "cube.json", "--set", "out=cube.ply"]
        self.assertIn("wrote cube.ply", self.voxflow(*words).stderr)
        for flag in "--quiet", "-q":
            done = self.voxflow(*words, flag)
            self.assertEqual(done.stdout, "volume: 8\n")
            self.assertNotIn("wrote cube.ply", done.stderr)

    def test_each(self) -> None:
        for side in 1, 3:
            self.voxflow("run", "cube.json", "--set", f"side={side}", "--set", f"out=in/{side}.ply")
        parameters = {"mesh": {"help": "the file to read"}, "factor": 1, "out": None}
        self.save("copy.json", CUBE | {"cube": {"op": "read_mesh", "path": "${mesh}"}}, params=parameters)
        words = ["copy.json", "--each", "mesh=in/*.ply", "--set", "out=out/${mesh_stem}.obj"]
        self.voxflow("check", *words)
        printed = self.voxflow("run", *words).stdout
        self.assertEqual(printed.splitlines(), ["mesh: in/1.ply", "volume: 1", "mesh: in/3.ply", "volume: 27"])

        shutil.rmtree(self.folder / "out")
        (self.folder / "in/2.ply").write_text("This is no mesh.")
        self.voxflow("run", *words, "--report", "report.json", status=1)
        runs = [(run["file"], run["status"]) for run in self.load("report.json")]
        self.assertEqual(runs, [("in/1.ply", "ok"), ("in/2.ply", "failed"), ("in/3.ply", "ok")])
        self.assertEqual(sorted(path.name for path in self.folder.glob("out/*.obj")), ["1.obj", "3.obj"])

    def test_report(self) -> None:
        self.voxflow("run", "cube.json", "--report", "report.json")
        report = self.load("report.json")
        self.assert_holds(report, {"status": "ok", "seconds": float, "peak_memory_bytes": int})
        self.assertNotIn("error", report)
        for name, node in CUBE.items():
            status = "skipped" if name == "save" else "ran"
            expected = {"op": node["op"], "status": status, "seconds": float, "facts": dict, "warnings": list}
            self.assert_holds(report["nodes"][name], expected)
        self.assert_holds(report["nodes"]["facts"]["facts"], {"volume": 8, "closed": True, "max": [1, 1, 1]})
        (rank,) = report["ranks"]
        self.assert_holds(rank, RANK)

    def test_a_failed_node_gives_status_1_and_leaves_earlier_files(self) -> None:
        (self.folder / "cube.ply").write_text("old")
        nodes = {
            "cube": {"op": "box"},
            "save": {"op": "write_mesh", "in": "cube", "path": "cube.ply"},
            "read": {"op": "read_mesh", "path": "absent.ply"},
            "facts": {"op": "measure", "in": "read"},
        }
        self.assertIn("absent.ply", self.run_nodes(nodes, "--report", "report.json", "-q", status=1).stderr)
        self.assertEqual((self.folder / "cube.ply").read_text(), "old")
        report = self.load("report.json")
        self.assert_holds(report, {"status": "failed", "error": str})
        self.assert_holds(report["nodes"]["read"], {"status": "failed", "error": str})

    def test_bad_usage_and_a_bad_pipeline_give_status_2(self) -> None:
        (self.folder / "broken.json").write_text("{")
        for words in (
            "no_such_command",
            "run absent.json",
            "run broken.json",
            "run porosity",
            "run cube.json --no-such-option",
            "run cube.json --set no_such_parameter=1",
            "run cube.json --threads many",
            "run cube.json --memory much",
        ):
            self.assertNotEqual(self.voxflow(*words.split(), status=2).stderr, "", words)

    def test_cache(self) -> None:
        for status in "ran", "cached":
            self.assertEqual(self.run_nodes(SPONGE, "--cache", "kept", "--report", "report.json").stdout, "parts: 1\n")
            self.assertEqual(self.load("report.json")["nodes"]["parts"]["status"], status)

    def test_cache_size(self) -> None:
        def filled(*options: str) -> int:
            for seed in range(8):
                nodes = {
                    "cube": {"op": "box"},
                    "points": {"op": "sample_inside", "in": "cube", "count": 20000, "seed": seed},
                    "facts": {"op": "measure", "in": "points"},
                }
                self.run_nodes(nodes, "--cache", *options)
            return sum(path.stat().st_size for path in (self.folder / options[0]).rglob("*") if path.is_file())

        self.assertGreater(filled("roomy"), 1 << 20)
        self.assertIn(filled("tight", "--cache-size", "1M"), range(1, (1 << 20) + 1))

    def test_mpirun(self) -> None:
        if not (shutil.which("ompi_info") and shutil.which("mpirun") and shutil.which("mpicxx")):
            self.skipTest("Open MPI is not installed")
        # The ranks use only shared memory and the loopback interface. Open MPI does not free all that it allocates.
        launcher = "mpirun --allow-run-as-root --oversubscribe --bind-to none -n 2"
        launcher += " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"
        done = self.call(*launcher.split(), self.runner, "run", self.save("sponge.json", SPONGE), "--report", "r.json")
        self.assertEqual(done.stdout, "parts: 1\n")
        self.assertEqual(len(self.load("r.json")["ranks"]), 2)
        for rank in self.load("r.json")["ranks"]:
            self.assert_holds(rank, RANK)


class WitnessTest(InstalledCase):
    """These options show their effect only to an operator, so the plugin in witness/ reports it."""

    plugins: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.plugins = cls.build(shutil.copytree(HERE / "witness", cls.root / "witness"))

    def witness(self, node: dict[str, Any], *options: str, status: int = 0) -> dict[str, str]:
        return figures(self.run_nodes({"node": node}, "--plugin-path", self.plugins, *options, status=status))

    def test_threads(self) -> None:
        for threads in ["1", "2"] if len(os.sched_getaffinity(0)) > 1 else ["1"]:
            self.assertEqual(self.witness({"op": "witness_threads"}, "--threads", threads), {"threads": threads})

    def test_memory(self) -> None:
        for size in "512M", "512m", "512MB", "512 MiB", "0.5G", "0.5gb", "524288K", "536870912", "536870912B":
            with self.subTest(size):
                self.witness({"op": "witness_memory", "mebibytes": 200}, "--memory", size)
                self.witness({"op": "witness_memory", "mebibytes": 1000}, "--memory", size, status=1)
        self.witness({"op": "witness_memory", "mebibytes": 1000}, "--memory", "1T")
        self.witness({"op": "witness_memory", "mebibytes": 1}, "--memory", "64M")

    def test_scratch_comes_before_tmpdir(self) -> None:
        for name in "usual", "chosen":
            (self.folder / name).mkdir()
        self.environment["TMPDIR"] = str(self.folder / "usual")
        for name, options in ("usual", ""), ("chosen", "--scratch chosen"):
            found = self.witness({"op": "witness_scratch"}, *options.split())["scratch"]
            self.assertIn(self.folder / name, Path(found).parents)
            self.assertEqual(list((self.folder / name).iterdir()), [])

    def test_the_plugin_path_and_its_order(self) -> None:
        for name in "abc":
            (self.folder / name).mkdir()
            shutil.copy(self.plugins / "witness.so", self.folder / name)
        (self.folder / "empty").mkdir()

        def found_in(*options: str) -> str:
            (operator,) = json.loads(self.voxflow("ops", "witness_warn", "--json", *options).stdout)
            return Path(operator["library"]).parent.name

        self.voxflow("ops", "witness_warn", status=2)
        self.assertEqual(found_in("--plugin-path", "empty", "--plugin-path", "b", "--plugin-path", "a"), "b")
        self.assertIn("witness_warn", self.voxflow("schema", "--plugin-path", "a").stdout)
        self.environment["VOXFLOW_PLUGIN_PATH"] = "empty::c:b"
        self.assertEqual(found_in(), "c")
        self.assertEqual(found_in("--plugin-path", "a"), "a")
        self.assertIn("mind the gap", self.run_nodes({"node": {"op": "witness:witness_warn"}}).stderr)

    def test_a_warning_is_shown_in_spite_of_quiet_and_is_in_the_report(self) -> None:
        done = self.run_nodes(
            {"node": {"op": "witness_warn"}}, "--plugin-path", self.plugins, "-q", "--report", "r.json"
        )
        self.assertIn("mind the gap", done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertIn("mind the gap", self.load("r.json")["nodes"]["node"]["warnings"])

    def test_a_signal_gives_status_130_and_leaves_earlier_files(self) -> None:
        (self.folder / "out.txt").write_text("old")
        self.save("wait.json", {"node": {"op": "witness_wait", "path": "out.txt"}})
        words = [str(self.runner), "run", "wait.json", "--plugin-path", str(self.plugins), "--report", "report.json"]
        for number in signal.SIGINT, signal.SIGTERM:
            with subprocess.Popen(words, cwd=self.folder, env=self.environment, stderr=subprocess.DEVNULL) as process:
                while process.poll() is None and not (self.folder / "waiting").exists():
                    time.sleep(0.01)
                process.send_signal(number)
                self.assertEqual(process.wait(), 130)
            self.assertEqual(self.load("report.json")["status"], "interrupted")
            self.assertEqual((self.folder / "out.txt").read_text(), "old")
            (self.folder / "waiting").unlink()
            (self.folder / "report.json").unlink()


if __name__ == "__main__":
    unittest.main()
