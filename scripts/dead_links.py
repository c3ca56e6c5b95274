#!/usr/bin/env python3
"""Lists the links in a folder's Markdown files that lead nowhere, and exits with 1 if any do."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page: Path) -> Iterator[str]:
    for path, anchor in LINK.findall(CODE.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: {path}#{anchor}"


def main() -> int:
    dead = [link for page in Path(sys.argv[1]).rglob("*.md") for link in dead_links(page)]
    print(*dead, sep="\n", end="\n" if dead else "")
    return int(bool(dead))


if __name__ == "__main__":
    sys.exit(main())
