"""Put one question to Z3."""

import signal
import time
from collections.abc import Callable, Collection
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from reference.algebra import smt_floats
from reference.algebra.terms import Node, Terms

# Z3's resource units do not depend on load. Limits on CPU time and on memory catch work that it does not count.
_UNITS_PER_MILLISECOND = 200
_MEMORY_LIMIT_MB = 700
# A query gets one part in this many of its units in the shared context, before it is asked in a fresh one.
_FIRST_TRY_PARTS = 8
# Z3 aborts the process if some of its allocations fail, so it is not given a formula of more gates than this.
_MAX_GATES = 1_000_000
QUADRATIC = frozenset({"mul", "udiv", "urem"})
_WIRING = frozenset({"concat", "extract", "sext"})
_BOOLEAN = {"and": "and", "or": "or", "xor": "xor"}

# A model, None where there is none, or the reason for giving up.
_Answer = tuple[tuple[str, int], ...] | str | None


class GaveUp(Exception):
    """Z3 reached its limit."""


class Theory(Enum):
    """What a script needs, which decides how Z3 goes about it."""

    BITS = auto()
    QUANTIFIED = auto()
    FLOATS = auto()


def model_of(
    terms: Terms, goal: int, units: int, for_all: Collection[int] = (), *, exact: bool = True
) -> dict[int, int] | None:
    """Values of the variables that make `goal` true whatever those in `for_all` are, or None.

    A primitive that is left uninterpreted, as all are without `exact`, can make a model wrong, but never a None.
    The model says what each such primitive was taken to give.
    """
    return _model(terms, goal, units, for_all, exact, _ask)


def easy_model_of(terms: Terms, goal: int, units: int) -> dict[int, int] | None:
    """The same for a query that has another way to an answer, and so is not worth a fresh context."""
    return _model(terms, goal, units, (), True, _ask_in_shared_context)


def is_refuted(terms: Terms, goal: int, units: int) -> bool:
    try:
        return easy_model_of(terms, goal, units) is None
    except GaveUp:
        return False


def _model(
    terms: Terms, goal: int, units: int, for_all: Collection[int], exact: bool, ask: Callable[..., _Answer]
) -> dict[int, int] | None:
    known = terms.value(goal)
    if known is not None:
        return {} if known else None
    if _gates(terms, goal, exact) > _MAX_GATES:
        raise GaveUp("the formula is too large")
    script, variables, theory = _script(terms, goal, for_all, exact)
    answer = ask(script, theory, units)
    if isinstance(answer, str):
        raise GaveUp(answer)
    return None if answer is None else {variables[name]: value for name, value in answer}


def _gates(terms: Terms, goal: int, exact: bool) -> int:
    """Roughly how many gates Z3 would make of the formula. Rewriting often settles a few very wide operations."""
    total = 0
    for node in (terms.nodes[index] for index in terms.below([goal])):
        if node.op == "primitive" and exact:
            total += 32 * node.width * node.width
        elif node.args and node.op not in _WIRING:
            width = terms.nodes[node.args[-1]].width
            gates = width * width if node.op in QUADRATIC else 8 * width
            total += min(gates, _MAX_GATES // 32)
    return total


def _script(terms: Terms, goal: int, for_all: Collection[int], exact: bool) -> tuple[str, dict[str, int], Theory]:
    """SMT-LIB with names by position, so that lanes of one shape ask the same question."""
    names: dict[int, str] = {}
    variables: dict[str, int] = {}
    declarations, bound, lets = [], [], []
    theory = Theory.BITS
    for index in terms.below([goal], lambda i: terms.value(i) is None):
        node = terms.nodes[index]
        name = names[index] = f"t{len(names)}"
        sort = "Bool" if node.width == 1 else f"(_ BitVec {node.width})"
        if node.op == "primitive":
            primitive = terms.primitives[node.number]
            args = [names.get(arg) or _literal(terms.nodes[arg]) for arg in node.args]
            if exact and smt_floats.has_exact_form(primitive):
                theory = Theory.FLOATS
                lets.append(f"(let (({name} {smt_floats.exact(primitive, args)})) ")
            else:
                declaration, call = smt_floats.uninterpreted(primitive, args, [terms.nodes[x].width for x in node.args])
                variables[name] = index
                declarations += [declaration, f"(declare-const {name} {sort})"]
                lets.append(f"(and (= {name} {call}) ")
        elif node.args:
            lets.append(f"(let (({name} {_expression(terms, node, names)})) ")
        elif index in for_all:
            bound.append(f"({name} {sort})")
        else:
            variables[name] = index
            declarations.append(f"(declare-const {name} {sort})")
    body = "".join(lets) + names[goal] + ")" * len(lets)
    if bound:
        theory, body = Theory.QUANTIFIED, f"(forall ({''.join(bound)}) {body})"
    return f"{''.join(dict.fromkeys(declarations))}(assert {body})", variables, theory


def _expression(terms: Terms, node: Node, names: dict[int, str]) -> str:
    parts = [terms.nodes[arg] for arg in node.args]
    args = [names.get(arg) or _literal(part) for arg, part in zip(node.args, parts, strict=True)]
    if node.op in ("concat", "sext"):
        args = [f"(ite {arg} #b1 #b0)" if part.width == 1 else arg for arg, part in zip(args, parts, strict=True)]
    if node.op == "concat":
        return f"(concat {' '.join(reversed(args))})"
    if node.op == "sext":
        return f"((_ sign_extend {node.width - parts[0].width}) {args[0]})"
    if node.op == "extract":
        bits = f"((_ extract {node.number + node.width - 1} {node.number}) {args[0]})"
        return f"(= {bits} #b1)" if node.width == 1 else bits
    if node.op in ("ite", "eq"):
        return f"({'=' if node.op == 'eq' else 'ite'} {' '.join(args)})"
    return f"({_BOOLEAN[node.op] if parts[0].width == 1 else 'bv' + node.op} {' '.join(args)})"


def _literal(node: Node) -> str:
    if node.width == 1:
        return "true" if node.number else "false"
    return f"#b{node.number:0{node.width}b}"


@lru_cache(maxsize=1024)
def _ask_in_shared_context(script: str, theory: Theory, units: int) -> _Answer:
    return _ask_within(script, _shared_tactic(theory), units, max(units // _UNITS_PER_MILLISECOND, 1))


@lru_cache(maxsize=1024)
def _ask(script: str, theory: Theory, units: int) -> _Answer:
    """The units that a query takes depend on what its context has seen.

    A fresh context is slow to make, so only a query that is not easy gets one, and whether Z3 gives up then depends on
    the query alone.
    """
    import z3

    allowed = max(units // _UNITS_PER_MILLISECOND, 1)
    answer = _ask_within(script, _shared_tactic(theory), max(units // _FIRST_TRY_PARTS, 1), allowed)
    if isinstance(answer, str) and answer != "timeout":
        return _ask_within(script, _tactic(theory, z3.Context()), units, allowed)
    return answer


def _ask_within(script: str, tactic: Any, units: int, allowed: int) -> _Answer:
    """`allowed` is in milliseconds of CPU."""
    timeout = allowed
    while True:
        start = time.thread_time()
        answer = _ask_once(script, tactic, units, timeout)
        spent = 1000 * (time.thread_time() - start)
        if answer == "interrupted from keyboard":
            # Z3 has caught Ctrl-C, which belongs to the program's own handler.
            signal.raise_signal(signal.SIGINT)
        elif answer == "timeout" and spent < 0.9 * allowed:
            # Z3's clock also ran while this process waited for a core.
            timeout *= 2
        else:
            return answer


def _ask_once(script: str, tactic: Any, units: int, timeout: int) -> _Answer:
    import z3

    solver = tactic.solver()
    solver.set("rlimit", units, "timeout", timeout)
    try:
        solver.from_string(script)
        answer = solver.check()
    except z3.Z3Exception as error:
        if "memory" not in str(error):
            raise
        return "out of memory"
    if answer == z3.unsat:
        return None
    if answer == z3.unknown:
        return str(solver.reason_unknown())
    model = solver.model()
    values = ((variable.name(), model[variable]) for variable in model.decls() if variable.arity() == 0)
    return tuple(
        (name, int(z3.is_true(value)) if z3.is_bool(value) else value.as_long())
        for name, value in values
        if name[1:].isdigit()
    )


@lru_cache(maxsize=len(Theory))
def _shared_tactic(theory: Theory) -> Any:
    import z3

    return _tactic(theory, z3.main_ctx())


def _tactic(theory: Theory, context: Any) -> Any:
    import z3

    z3.set_param("memory_max_size", _MEMORY_LIMIT_MB)
    if theory is Theory.QUANTIFIED:
        # E-matching can instantiate `x + 1` without end, and heeds no limit meanwhile.
        return z3.Then("simplify", z3.With("smt", ematching=False, ctx=context), ctx=context)
    rewrite = z3.With("simplify", bv_sort_ac=True, som=False, hoist_mul=False, ctx=context)
    if theory is Theory.FLOATS:
        # The bits of a NaN are never read, so Z3 may fix them as it likes.
        z3.set_param("rewriter.hi_fp_unspecified", True)
        to_bits = ("simplify", "fpa2bv", "simplify", "propagate-values", "ackermannize_bv")
        return z3.Then(*to_bits, "simplify", "bit-blast", "aig", "sat", ctx=context)
    return z3.Then(rewrite, "propagate-values", "solve-eqs", "elim-uncnstr", rewrite, "smt", ctx=context)
