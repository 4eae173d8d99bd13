"""Cut a module into units. Each is one function with all that it calls, in the defined form, under names of its own."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oracles.differential.prototypes import Member, Prototype, members_of, plain_type
from oracles.differential.routines import OBJECT_ALIGNMENT, Call, Routine, Surroundings, routine_of
from oracles.targets.target import BackEnd, VariableArguments
from reference.errors import Unsupported
from reference.ir.types import PTR, Type

_DEFINITION = re.compile(r'^(define [^@\n]*@([-\w$.]+|"[^"]*")\(.*\{)\n((?:[^}\n].*\n|\n)*+)\}$', re.MULTILINE)
_DECLARATION = re.compile(r"^(declare [^@\n]*@([-\w$.]+)\(.*\))[^()\n]*?(#\d+)?$", re.MULTILINE)
_GROUP = re.compile(r"^attributes (#\d+) = \{(.*)\}$", re.MULTILINE)
_NAMED_TYPE = re.compile(r"^(%[-\w$.]+) = type (.*)$", re.MULTILINE)
_LAYOUT = re.compile(r"^target datalayout = .*$", re.MULTILINE)
_ACCESS = re.compile(r"(.* (\S+), align) (\d+)")
_LABEL, _BRANCH = re.compile(r"([-\w$.]+):"), re.compile(r"label %([-\w$.]+)")
# C promotes the narrower types, and LLVM leaves that to the front end.
_VARIABLE_SCALARS = ("i32", "i64", "double", "ptr")
_MOST_ROUTINES = 16


class Logger(NamedTuple):
    """A callee that the module only declares. Each call gets one, which notes its arguments and returns an input."""

    suffix: str
    prototype: Prototype
    passing: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Unit:
    """The names of its functions are one prefix with a suffix, and the suffix of its entry is empty."""

    name: str
    routines: Mapping[str, Routine]
    loggers: Sequence[Logger]
    named_types: Mapping[str, str]
    # The line of the module that states its layout, if it has one.
    layout: str

    @property
    def entry(self) -> Routine:
        return self.routines[""]

    def instructions(self) -> Iterator[str]:
        """Its lines, but for the calls of its own functions."""
        return (line for routine in self.routines.values() for line in routine.lines if isinstance(line, str))

    @property
    def has_loop(self) -> bool:
        return any(map(_branches_back, self.routines.values()))

    @property
    def computes_addresses(self) -> bool:
        return any(" getelementptr " in line for line in self.instructions())

    def definitions(self, prefix: str) -> Iterator[str]:
        for suffix, routine in self.routines.items():
            yield definition(prefix, suffix, routine)
        for suffix, prototype, _ in self.loggers:
            yield f"declare {prototype.opening} @{prefix}{suffix}({prototype.listed()})"


def definition(prefix: str, suffix: str, routine: Routine) -> str:
    prototype, linkage = routine.prototype, "internal " if routine.is_internal and suffix else ""
    attributes = " ".join(("nounwind", *routine.steering, *routine.passing))
    lines = (
        line if isinstance(line, str) else line.before + line.prototype.call(prefix + line.callee, line.values)
        for line in routine.lines
    )
    header = f"define {linkage}{prototype.opening} @{prefix}{suffix}({prototype.listed(routine.param_names)})"
    return "\n".join((f"{header} {attributes} {{", *lines, "}"))


def type_definitions(unit: Unit) -> list[str]:
    return [f"{name} = type {body}" for name, body in unit.named_types.items()]


def module_of(units: Sequence[Unit], definitions: Iterator[str]) -> str:
    """The units are of one module."""
    intrinsics = {each for unit in units for routine in unit.routines.values() for each in routine.intrinsics}
    return "\n".join((units[0].layout, *type_definitions(units[0]), *definitions, *sorted(intrinsics), ""))


def units_of(printed: str, names: Collection[str], back_end: BackEnd) -> dict[str, Unit | str]:
    """For each of the named functions its unit, or what keeps it from having one. `opt` has printed the module."""
    groups = dict(_GROUP.findall(printed))
    declarations = {name: (line, groups.get(group, "")) for line, name, group in _DECLARATION.findall(printed)}
    texts = {name: (header, body.splitlines()) for header, name, body in _DEFINITION.findall(printed)}
    module = _Module(texts, Surroundings(groups, declarations), dict(_NAMED_TYPE.findall(printed)), back_end)
    layout = "".join(_LAYOUT.findall(printed))
    units: dict[str, Unit | str] = {}
    for name in names:
        cutter = _Cutter(module)
        try:
            cutter.add(name, ())
            units[name] = Unit(name, cutter.routines, cutter.loggers, module.named_types, layout)
        except Unsupported as error:
            units[name] = str(error)
    return units


class _Module(NamedTuple):
    texts: Mapping[str, tuple[str, list[str]]]
    surroundings: Surroundings
    named_types: Mapping[str, str]
    back_end: BackEnd


class _Cutter:
    def __init__(self, module: _Module) -> None:
        self._module = module
        self._suffixes: dict[str, str] = {}
        self.routines: dict[str, Routine] = {}
        self.loggers: list[Logger] = []

    def add(self, name: str, callers: tuple[str, ...]) -> str:
        """Takes in a function with its callees, and gives its suffix."""
        if name in callers:
            raise Unsupported("recursion")
        if name in self._suffixes:
            return self._suffixes[name]
        if name not in self._module.texts or len(self._suffixes) == _MOST_ROUTINES:
            raise Unsupported(f"an unusual name, or more than {_MOST_ROUTINES} functions")
        suffix = self._suffixes[name] = f".{len(self._suffixes)}" if callers else ""
        routine = self.routines[suffix] = routine_of(*self._module.texts[name], self._module.surroundings)
        self._require_passable(routine.prototype)
        aligned = () if callers else routine.param_names
        lines = (
            _safely_aligned(line, aligned) if isinstance(line, str) else self._call(line, routine, (*callers, name))
            for line in routine.lines
        )
        self.routines[suffix] = routine._replace(lines=tuple(lines))
        return suffix

    def _call(self, call: Call, caller: Routine, callers: tuple[str, ...]) -> Call:
        prototype = call.prototype
        if call.callee not in self._module.texts:
            self._require_passable(prototype)
            self._require_loggable(prototype)
            self.loggers.append(Logger(f".use.{len(self.loggers)}", prototype, caller.passing))
            return call._replace(callee=self.loggers[-1].suffix)
        suffix = self.add(call.callee, callers)
        callee = self.routines[suffix]
        if callee.prototype != prototype:
            raise Unsupported(f"a call of @{call.callee} that differs from its definition")
        if callee.passing != caller.passing and any(x.lanes or x.kind == "float" for x in self._passed_by(prototype)):
            raise Unsupported("a vector or a float that is passed between functions with other features")
        return call._replace(callee=suffix)

    def _members(self, type_: str) -> list[Member]:
        return members_of(type_, self._module.named_types)

    def _passed_by(self, prototype: Prototype) -> list[Type]:
        return [x.type for each in (prototype.result, *prototype.params) for x in self._members(each.type)]

    def _require_passable(self, prototype: Prototype) -> None:
        back_end = self._module.back_end
        if prototype.convention not in ("", *back_end.conventions, *back_end.module_conventions):
            raise Unsupported(f"the calling convention {prototype.convention}")
        if any(type_.scalable for type_ in self._passed_by(prototype)) and not back_end.scalable_vectors:
            raise Unsupported("scalable vectors")

    def _require_loggable(self, prototype: Prototype) -> None:
        if any(member.type == PTR for member in self._members(prototype.result.type)):
            raise Unsupported("a callee that returns a pointer")
        if prototype.named is None:
            return
        takes_vectors = self._module.back_end.variable_arguments is VariableArguments.IN_MEMORY_WITH_VECTORS
        for type_, _ in prototype.params[prototype.named :]:
            is_vector = takes_vectors and type_.startswith("<") and _is_a_register(type_)
            if prototype.convention or not (type_ in _VARIABLE_SCALARS or is_vector):
                raise Unsupported(f"a variable argument of type {type_[:60]}, or under another convention than C's")


def _is_a_register(text: str) -> bool:
    type_ = plain_type(text)
    return type_.total_bits in (64, 128) and type_.bits in (8, 16, 32, 64) and not type_.scalable


def _safely_aligned(line: str, aligned: Collection[str]) -> str:
    """Only the pointers that the entry is given are known to be aligned."""
    access = _ACCESS.fullmatch(line)
    if not access:
        return line
    return f"{access[1]} {min(int(access[3]), OBJECT_ALIGNMENT) if access[2] in aligned else 1}"


def _branches_back(routine: Routine) -> bool:
    seen: set[str] = set()
    for line in routine.lines:
        if isinstance(line, str):
            seen.update(_LABEL.findall(line))
            if not seen.isdisjoint(_BRANCH.findall(line)):
                return True
    return False
