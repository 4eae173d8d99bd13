"""The footprints of findings, as JSON."""

import json
from functools import lru_cache

from triage.group.footprint import Footprint, Hazard
from triage.group.matching import Trait
from triage.store.database import Database

_MAX_FOR_A_BINARY = 12


def add(database: Database, finding: int, footprint: Footprint) -> None:
    if sum(each.image == footprint.image for each in of(database, finding)) < _MAX_FOR_A_BINARY:
        text = json.dumps(footprint._asdict(), default=sorted)
        database.execute("INSERT OR IGNORE INTO footprints VALUES (?, ?)", [finding, text])


def of(database: Database, finding: int) -> tuple[Footprint, ...]:
    rows = database.execute("SELECT footprint FROM footprints WHERE finding = ? ORDER BY rowid", [finding])
    return tuple(_decoded(row[0]) for row in rows)


@lru_cache(maxsize=8192)
def _decoded(text: str) -> Footprint:
    values = json.loads(text)
    values.update(
        addresses=frozenset(values["addresses"]),
        cure=frozenset(values.get("cure", ())),
        hazards=frozenset(map(Hazard, values["hazards"])),
        odd_types=frozenset(map(Trait, values["odd_types"])),
    )
    return Footprint(**values)
