"""The catalogue's rows: for each block of a build of LLVM, the smallest function known to reach it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oracles.llvm.coverage.addresses import union
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import Addresses, Image
from oracles.llvm.coverage.reach import Reach, by_function
from oracles.setup import component_of
from oracles.targets.flags import Flags
from oracles.targets.table import TARGETS
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.store.database import Database

# An entry's stage counts up from this one, by one for each round of hazards.
UNSHRUNK, SHRUNK = 0, 1
_ADDRESS = np.dtype("<u4")


class Build(NamedTuple):
    """The code that a tool runs. The catalogue knows it by its digest, and the rest is for people."""

    digest: str
    llvm: str
    tool: str


@dataclass(eq=False)
class Entry:
    """It holds text, since a catalogue is large and only workers need its functions."""

    target: str
    flags: Flags
    ir: str
    size: int
    # Its opcodes in order. Entries of one shape mostly differ in their types, so their variants are much the same.
    shape: str
    blocks: Addresses
    stage: int = UNSHRUNK
    # It is 0 for an entry that is not stored.
    id: int = 0

    @staticmethod
    def of(target: str, flags: Flags, function: Function, blocks: Addresses, stage: int = UNSHRUNK) -> "Entry":
        shape = " ".join(each.op for each in function.instructions())
        return Entry(target, flags, print_module([tidy_names(function)], LATEST), function.size, shape, blocks, stage)

    def function(self) -> Function | None:
        """Nothing if a later foldfuzz stored IR that this one does not model."""
        return parse_module(self.ir).functions.get("f")


def add(database: Database, build: Build, component: str, entry: Entry) -> None:
    where = (*build, component, entry.target, json.dumps(entry.flags))
    what = (entry.ir, entry.size, entry.shape, entry.blocks.astype(_ADDRESS).tobytes(), entry.stage)
    added = database.execute(
        "INSERT INTO catalogue (image, llvm, tool, component, target, flags, ir, size, shape, blocks, stage)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*where, *what),
    )
    entry.id = added.lastrowid or 0


def remove(database: Database, entry: Entry) -> None:
    database.execute("DELETE FROM catalogue WHERE id = ?", [entry.id])


def save_stage(database: Database, entry: Entry) -> None:
    database.execute("UPDATE catalogue SET stage = ? WHERE id = ?", [entry.stage, entry.id])


def entries(database: Database, digest: str) -> Iterator[Entry]:
    """Those for targets that this foldfuzz does not have are left out."""
    for row in database.execute("SELECT * FROM catalogue WHERE image = ? ORDER BY id", [digest]):
        if row["target"] in TARGETS:
            flags, blocks = tuple(json.loads(row["flags"])), np.frombuffer(row["blocks"], _ADDRESS)
            yield Entry(row["target"], flags, row["ir"], row["size"], row["shape"], blocks, row["stage"], row["id"])


def builds(database: Database) -> list[Build]:
    """The one that grew last comes first."""
    rows = database.execute(
        "SELECT image, llvm, tool, max(id) AS last FROM catalogue GROUP BY image ORDER BY last DESC"
    )
    return [Build(row["image"], row["llvm"], row["tool"]) for row in rows]


def reach(image: Image, known: list[Entry]) -> list[Reach]:
    """Every function in the source files that were watched for these entries."""
    reached = union(entry.blocks for entry in known)
    setups = {(entry.target, entry.flags) for entry in known}
    files = {file for target, flags in setups for file in files_of(image, component_of(TARGETS[target], flags))}
    # A focus may have added files that belong to no component.
    files.update(image.file(function) for function in set(image.functions_at(reached).tolist()))
    return by_function(image, blocks_in(image, tuple(sorted(files))), reached)
