"""The calls that other programs may rely on: text in, text or judgements out."""

from collections.abc import Sequence
from typing import NamedTuple

from reference.errors import InvalidIR
from reference.ir.accesses import MEMORY_INTRINSICS
from reference.ir.opcodes import DEINTERLEAVE
from reference.optimizer.driver import optimize
from reference.refinement.judgement import Kind
from reference.refinement.refine import Effort, Judgement
from reference.refinement.widths import refine_at_widths
from reference.syntax.dialect import LATEST, SPELLINGS, Dialect
from reference.syntax.parser import Module, ModuleParser, parse_module
from reference.syntax.printer import Printer

# Z3 keeps its resource limit in 32 bits.
_MOST_UNITS = 2**32 - 1


class Verified(NamedTuple):
    function: str
    judgement: Judgement


def parse(text: str) -> Module:
    """Raises `InvalidIR` for IR that is malformed or ill typed."""
    return parse_module(text)


def fold(text: str, *, inject: str = "") -> str:
    """The module after the reference optimizer. What it does not change stays as it was written."""
    parser = ModuleParser(text)
    printer = Printer(_spellings(parser))
    pieces, copied = [], 0
    for name, function in parser.module.functions.items():
        # These are printed in one form, which need not fit the module's own declarations.
        if any(
            each.variable or each.op in MEMORY_INTRINSICS or each.op == DEINTERLEAVE for each in function.instructions()
        ):
            continue
        if (folded := optimize(function, inject)) != function:
            start, end = map(parser.tokens.offset, parser.spans[name])
            pieces += [text[copied:start], printer.function(folded, parser.linkage[name]).rstrip()]
            copied = end + 1
    known = parser.surroundings.declarations
    missing = [line for name, line in printer.declarations.items() if name not in known]
    return "".join([*pieces, text[copied:].rstrip(), "\n", *missing])


def _spellings(parser: ModuleParser) -> Dialect:
    """The input's own way to spell things, so that the LLVM which read it can read the output."""
    tokens = set(parser.tokens.items)
    dialect = LATEST - SPELLINGS - {"poison"}
    for word, feature in (("ptr", "opaque pointers"), ("splat", "splat"), ("poison", "poison")):
        if word in tokens:
            dialect |= {feature}
    if not any(token.startswith("@llvm.experimental.vector.reduce") for token in tokens):
        dialect |= {"vector.reduce"}
    return dialect


def verify(
    source: Module, target: Module | None = None, *, widths: Sequence[int] = (), solver_limit: float = 1
) -> list[Verified]:
    """Does each function of `target` refine its namesake in `source`?

    With one module: does `@tgt` refine `@src`, and likewise `@tgt_x` and `@src_x`? Each pair is also checked with
    its integers at each of `widths`. `solver_limit` multiplies Z3's resource limit for one query.
    """
    if target is None:
        pairs = {name: "tgt" + name[3:] for name in source.names if name.startswith("src")}
        if not any(partner in source.names for partner in pairs.values()):
            raise InvalidIR("no @src and @tgt to compare; name them so, or give a second file")
    else:
        pairs = {name: name for name in source.names}
        if not set(pairs).intersection(target.names):
            raise InvalidIR("the two files define no function of the same name")
    if target and target.layout.text and not source.layout.text and source.triple in ("", target.triple):
        # `opt` states the layout under which it read the source.
        source = parse_module(source.text, target.layout.text)
    effort = Effort(units=round(min(max(Effort().units * solver_limit, 1), _MOST_UNITS)))
    return [
        Verified(name, _judge(source, name, target or source, other, widths, effort)) for name, other in pairs.items()
    ]


def _judge(source: Module, name: str, target: Module, partner: str, widths: Sequence[int], effort: Effort) -> Judgement:
    if reason := source.unsupported.get(name) or target.unsupported.get(partner):
        return Judgement(Kind.UNSUPPORTED, reason)
    if partner not in target.functions:
        return Judgement(Kind.UNKNOWN, f"there is no target @{partner}")
    judgement = refine_at_widths(source.functions[name], target.functions[partner], widths, effort)
    if judgement.counterexample and name in source.called_only_here:
        return Judgement(Kind.UNKNOWN, f"it is internal, so no caller may give it this input: {judgement.detail}")
    return judgement
