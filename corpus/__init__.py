"""Seeds and regression cases, as `.ll` files whose `; key: value` comments say what each shows."""

import re
from pathlib import Path

__all__: list[str] = []

ROOT = Path(__file__).parent


def files(folder: str = "") -> list[Path]:
    return sorted((ROOT / folder).rglob("*.ll"))


def headers(path: Path) -> dict[str, str]:
    return dict(re.findall(r"^; ([a-z-]+): *(.*?)\s*$", path.read_text(encoding="utf-8"), re.MULTILINE))
