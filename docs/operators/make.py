"""Writes the part of each page here that follows MARK, from the operators' declarations: make.py RUNNER"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MARK = "<!-- The rest is written by make.py. -->\n"

Entry = dict[str, Any]


def shown(value: Any) -> str:
    """Spells a value for a table. A vector of three equal numbers is shown as one."""
    if isinstance(value, list):
        return shown(value[0]) if len(value) == 3 and len(set(value)) == 1 else f"[{', '.join(map(shown, value))}]"
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def type_of(entry: Entry) -> str:
    parts = [" or ".join(entry.get("kinds", [entry.get("type", "")]))]
    if "choices" in entry:
        parts = [", ".join(f"`{shown(choice)}`" for choice in entry["choices"])]
    parts += [
        f"{sign} {shown(entry[key])}" for key, sign in (("min", "≥"), ("above", ">"), ("max", "≤")) if key in entry
    ]
    if entry.get("many"):
        parts.append("many")
    return ", ".join(parts)


def default_of(entry: Entry) -> str:
    if "default" in entry:
        return f"`{shown(entry['default'])}`"
    return "required" if entry.get("required") else ""


def section(operator: Entry) -> str:
    lines = ["", f"## {operator['name']}", "", operator["help"], "", "| | name | type | default | meaning |"]
    lines.append("|---|---|---|---|---|")
    for key, role in (("inputs", "in"), ("params", "parameter"), ("outputs", "out"), ("facts", "fact")):
        for entry in operator[key]:
            cells = role, f"`{entry['name']}`", type_of(entry), default_of(entry), entry["help"]
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def declared(runner: str) -> list[Entry]:
    operators: list[Entry] = json.loads(subprocess.check_output([runner, "ops", "--json"]))
    return operators


def pages(operators: list[Entry]) -> dict[Path, str]:
    """Returns the whole text of each plugin's page, and that of the README which lists them."""
    parts = {"README": "\n| plugin | operators |\n|---|---|\n"}
    for plugin in sorted({operator["plugin"] for operator in operators}):
        own = [operator for operator in operators if operator["plugin"] == plugin]
        parts[plugin] = "".join(map(section, own))
        parts["README"] += f"| [{plugin}]({plugin}.md) | {', '.join(operator['name'] for operator in own)} |\n"
    paths = {HERE / f"{name}.md": text for name, text in parts.items()}
    return {path: path.read_text().partition(MARK)[0] + MARK + text for path, text in paths.items()}


if __name__ == "__main__":
    for page, content in pages(declared(sys.argv[1])).items():
        page.write_text(content)
