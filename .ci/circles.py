#!/usr/bin/env python3
"""Fails if modules of one crate import each other in a circle. A module and those inside it count as one."""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Name = tuple[str, ...]
USE = re.compile(r"\buse ([^;]+);")


def paths(tree: str) -> Iterator[str]:
    """Each path of a `use` tree. Rustfmt leaves no braces inside braces."""
    prefix, _, names = tree.partition("{")
    for name in names.strip("} \n,").split(",") if names else [""]:
        yield (prefix + name.strip()).split(" as ")[0].removesuffix("::self")


class Crate:
    def __init__(self, root: Path) -> None:
        self.code: dict[Name, str] = {}
        for file in root.rglob("*.rs"):
            parts = file.relative_to(root).with_suffix("").parts
            if not any("test" in part for part in parts):
                code = re.split(r"#\[cfg\(test\)\]\n.*mod \w+ \{", file.read_text(encoding="utf-8"))[0]
                self.code[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = re.sub(r"//.*", "", code)
        self.uses = {
            module: self.resolved(module, [path for tree in USE.findall(code) for path in paths(tree)])
            for module, code in self.code.items()
        }

    def resolved(self, module: Name, written: list[str]) -> list[Name]:
        """Those that lead into this crate, from its root."""
        found = []
        for parts in (path.split("::") for path in written):
            ups = parts.count("super")
            if parts[0] == "crate":
                found.append(tuple(parts[1:]))
            elif ups or (*module, parts[0]) in self.code:
                found.append((*module[: len(module) - ups], *parts[ups:]))
        return found

    def owner(self, item: Name) -> Name:
        """The module that defines an item, through any re-exports."""
        depth = max(length for length in range(len(item) + 1) if item[:length] in self.code)
        module, rest = item[:depth], item[depth:]
        source = next((use for use in self.uses[module] if rest and use[-1] == rest[0]), None)
        return self.owner(source + rest[1:]) if source and source != item[: depth + 1] else module

    def imports(self) -> dict[str, set[str]]:
        edges = defaultdict(set)
        for module, code in self.code.items():
            inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", code))
            for other in map(self.owner, self.uses[module] + self.resolved(module, inline)):
                depths = range(1, min(len(module), len(other)) + 1)
                fork = next((depth for depth in depths if module[:depth] != other[:depth]), None)
                if fork:
                    edges["::".join(module[:fork])].add("::".join(other[:fork]))
        return edges


def main() -> int:
    top = Path(__file__).resolve().parent.parent
    status = 0
    for root in [top / "src", *top.glob("crates/*/src")]:
        try:
            graphlib.TopologicalSorter(Crate(root).imports()).prepare()
        except graphlib.CycleError as error:
            print(f"{root.relative_to(top)}: {' -> '.join(reversed(error.args[1]))}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
