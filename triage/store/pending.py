"""Failures that are not reduced yet. They outlive the run that saw them."""

import json
import socket
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import psutil

from oracles.errors import ToolError
from oracles.failure import AnyFailure, Failure, Lineage, ModuleFailure
from oracles.llvm import releases
from oracles.llvm.toolchain import Toolchain
from oracles.occurrence import Occurrence
from oracles.oracle import Oracle
from oracles.setup import Setup
from oracles.symptom import Symptom
from oracles.targets.table import target_named
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from reference.syntax.constants import format_input
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_input, parse_module
from reference.syntax.printer import print_module
from triage.history import Presence
from triage.reduce.weight import has_undef
from triage.store.database import Database, table, transaction

# These are guesses.
_FOR_OTHER_TYPES, _FOR_A_MISSED_FOLD, _FOR_UNDEF = 2, 4, 6


class Cluster(NamedTuple):
    """Failures that look alike before they are reduced. The backlog learns what a finding costs in each cluster."""

    kind: Kind
    label: str
    not_in_baseline: bool = False
    # The tool's message or the reference's fold names the fault, so one that is no repeat is new.
    named: bool = False

    @staticmethod
    def of(failure: AnyFailure, *, not_in_baseline: bool) -> "Cluster":
        setup, verdict = failure.setup, failure.verdict
        label = f"{setup.target.working_name(setup.flags)}|{setup.oracle}|{verdict.symptom}"
        return Cluster(
            verdict.kind, label, not_in_baseline, verdict.symptom.names_its_cause or bool(verdict.symptom.fold)
        )


@dataclass
class Pending:
    """A failure's place in the queue. It stands for `hits` sightings."""

    failure: AnyFailure
    cluster: Cluster
    hits: int = 1
    id: int = 0
    retried: bool = False
    # Whether the baseline had the fault when it was seen, if there is a baseline.
    presence: Presence | None = None
    # An earlier run left it, and the toolchain may have been built anew since.
    is_stale: bool = False
    # The run has a focus, and the baseline has this fault too or its case did not enter that focus.
    is_beside_the_point: bool = False

    @cached_property
    def handicap(self) -> float:
        """How many failures like it are worth as much time as one on integers. Upstream acts less often on these."""
        if self.cluster.kind is Kind.MISSED_FOLD:
            return _FOR_A_MISSED_FOLD
        if isinstance(self.failure, ModuleFailure) or self.cluster.kind is not Kind.MISCOMPILE:
            return 1
        if has_undef(self.failure.function):
            return _FOR_UNDEF
        return (
            1
            if all(type_.kind not in ("float", "ptr") for type_ in self.failure.function.types())
            else _FOR_OTHER_TYPES
        )


def _owner(pid: int | None = None) -> str:
    """A name for a living process. Process ids come round again, but not with the same start time."""
    process = psutil.Process(pid)
    if process.status() == psutil.STATUS_ZOMBIE:
        return ""
    return f"{socket.gethostname()} {process.pid} {process.create_time() - psutil.boot_time():.0f}"


def _is_running(owner: str) -> bool:
    try:
        return _owner(int(owner.split()[-2])) == owner
    except psutil.Error:
        return False


def add(database: Database, entry: Pending) -> None:
    failure, cluster = entry.failure, entry.cluster
    setup = failure.setup
    record = {
        "toolchain": setup.toolchain.name,
        "target": setup.target.name,
        "flags": setup.flags,
        "oracle": setup.oracle,
        "older": setup.older.name if setup.older else None,
        "inject": setup.inject,
        **_case(failure),
        "pattern": failure.pattern,
        "lineage": failure.lineage,
        "baseline": failure.baseline.name if failure.baseline else None,
        "cluster": cluster,
        "build": setup.toolchain.build,
        "baseline_build": failure.baseline.build if failure.baseline else None,
        "presence": entry.presence,
        "crash": _crash(failure.verdict),
    }
    row = {"owner": _owner(), "suspect": record, "hits": entry.hits}
    entry.id = int(table(database, "pending").insert(row).last_rowid or 0)


def _crash(verdict: Verdict) -> dict[str, Any] | None:
    """What the tool said, since a crash may not come again."""
    if not verdict.is_breakdown:
        return None
    symptom = verdict.symptom.as_json()
    return {"reason": verdict.reason, "symptom": symptom, "pass": verdict.pass_name, "log": verdict.output}


def _case(failure: AnyFailure) -> dict[str, str | None]:
    if isinstance(failure, ModuleFailure):
        return {"ir": failure.text, "input": None}
    given = format_input(failure.function, failure.input) if failure.input else None
    return {"ir": print_module([failure.function.renamed("f")], LATEST), "input": given}


def remove(database: Database, entry: Pending) -> None:
    database.execute("DELETE FROM pending WHERE id = ?", [entry.id])


def release(database: Database) -> None:
    """Let any later run take what this one leaves, even one in this process."""
    database.execute("UPDATE pending SET owner = 'nobody 0 0' WHERE owner = ?", [_owner()])


def adopt(database: Database, baseline: Toolchain | None = None) -> Iterator[Pending]:
    """Take over what ended runs left behind. A failure whose toolchain is not here now goes on waiting.

    A `baseline` takes the place of the one that each was seen with.
    """
    with transaction(database):
        rows = [row for row in database.execute("SELECT * FROM pending") if not _is_running(row["owner"])]
        database.executemany("UPDATE pending SET owner = ? WHERE id = ?", [(_owner(), row["id"]) for row in rows])
    for row in rows:
        record = json.loads(row["suspect"])
        cluster = Cluster(Kind(record["cluster"][0]), *record["cluster"][1:])
        try:
            failure = _failure(record, Verdict(cluster.kind), baseline)
        except ToolError:
            continue
        yield _as_it_was_seen(Pending(failure, cluster, row["hits"], row["id"]), record)


def _as_it_was_seen(entry: Pending, record: dict[str, Any]) -> Pending:
    """What was learnt of a failure holds only for the very builds that showed it. Formats 1 and 2 do not name those."""
    failure, kind = entry.failure, entry.cluster.kind
    if record.get("build") != failure.setup.toolchain.build:
        return replace(entry, is_stale=True)
    if crash := record["crash"]:
        symptom = Symptom.from_json(crash["symptom"])
        verdict = Verdict(kind, crash["reason"], symptom, pass_name=crash["pass"], output=crash["log"])
        entry = replace(entry, failure=replace(failure, verdict=verdict))
    if failure.baseline and record["baseline_build"] == failure.baseline.build and record["presence"]:
        entry = replace(entry, presence=Presence(record["presence"]))
    return entry


def _failure(record: dict[str, Any], verdict: Verdict, baseline: Toolchain | None) -> AnyFailure:
    toolchain = releases.toolchain(record["toolchain"])
    older = releases.toolchain(record["older"]) if record["older"] else None
    if not baseline and record["baseline"]:
        baseline = releases.toolchain(record["baseline"])
    target, oracle = target_named(record["target"]), Oracle(record["oracle"])
    setup = Setup(toolchain, target, tuple(record["flags"]), oracle, older, record["inject"])
    source, seed, mutators, occurrences = Lineage(*record.get("lineage", ()))
    lineage = Lineage(source, seed, tuple(mutators), tuple(Occurrence(*each) for each in occurrences))
    function = None if oracle.takes_modules else parse_module(record["ir"]).functions.get("f")
    if not function:  # What we cannot read may still break the tool.
        whole = setup if oracle.takes_modules else replace(setup, oracle=Oracle.WHOLE_MODULE)
        return ModuleFailure(whole, record["ir"], verdict, record["pattern"], baseline, lineage)
    given = parse_input(record["input"], function) if record["input"] else None
    return Failure(
        setup, function, verdict, pattern=record["pattern"], baseline=baseline, stored_input=given, lineage=lineage
    )
