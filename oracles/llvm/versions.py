"""The releases of LLVM that can be fetched, and the order of versions."""

RELEASES = range(10, 23)
LATEST = RELEASES[-1]


def version_key(version: str) -> tuple[int, ...]:
    """The numbers of a version such as `23.0.0git` or `22.1.0-rc1`, for sorting."""
    parts = version.partition("-")[0].split(".")
    return tuple(int("".join(filter(str.isdigit, part)) or 0) for part in parts)


def major_of(version: str) -> int:
    return version_key(version)[0]
