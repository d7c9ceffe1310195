"""Writes operators.json and plugins.json from the runner that VOXFLOW names, which must be that of release 2."""

import json
from typing import Any

from release_2_support import HERE, RELEASE_1, release_test


def promised(entry: dict[str, Any]) -> dict[str, Any]:
    """Keeps what users can rely on. A default that is null or an expression is worked out, and may be mended."""
    kept: dict[str, Any] = {"required": True} if entry.get("required") else {}
    if entry.get("default") is not None and '"$expr"' not in json.dumps(entry["default"]):
        kept["default"] = entry["default"]
    return kept | ({"choices": entry["choices"]} if "choices" in entry else {})


def write(name: str, entries: dict[str, Any]) -> None:
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    operators, graphs = (json.loads(release_test.printed(command, "--json")) for command in ("ops", "graphs"))
    record = {}
    for noun, listed in ("operator", operators), ("graph", graphs):
        for one in listed:
            sections = [section for section in ("inputs", "params", "outputs", "facts") if section in one]
            record[f"{noun} {one['name']}"] = {
                section: {entry["name"]: promised(entry) for entry in one[section]} for section in sections
            }
    write("operators.json", record)

    earlier = json.loads((RELEASE_1 / "plugins.json").read_text())
    plugins: dict[str, list[str]] = {}
    for one in operators:
        if one["name"] not in earlier.get(one["plugin"], []):
            plugins.setdefault(one["plugin"], []).append(one["name"])
    write("plugins.json", plugins)


if __name__ == "__main__":
    main()
