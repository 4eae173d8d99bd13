"""The rows of the two-hour sample database, with the model-labelled class and cause of each."""

import csv
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"


class Label(NamedTuple):
    # The first row with the same cause, and that row's class: R, W or F.
    cause: int
    verdict: str


def labels():
    with (DATA / "labelled-rows.tsv").open(encoding="utf-8") as file:
        rows = {int(row["id"]): row for row in csv.DictReader(file, delimiter="\t")}
    causes = {id_: int(row["reason"].partition(":")[0]) if row["class"] == "D" else id_ for id_, row in rows.items()}
    return {id_: Label(cause, rows[cause]["class"]) for id_, cause in causes.items()}


def two_hours(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(lzma.decompress((DATA / "format-2-two-hours.sql.xz").read_bytes()).decode())
    return path
