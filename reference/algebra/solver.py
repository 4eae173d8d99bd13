"""Ask Z3 whether a term can be true."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from reference.algebra.terms import Node, Terms

# Z3's resource units do not depend on load. The other two limits catch work that it does not count.
_UNITS_PER_MILLISECOND = 200
_MEMORY_LIMIT_MB = 700
_BOOLEAN = {"and": "and", "or": "or", "xor": "xor"}


class GaveUp(Exception):
    """Z3 reached its limit."""


def solve(terms: Terms, goal: int, units: int, for_all: Collection[int] = ()) -> dict[int, int] | None:
    """Values of the variables that make `goal` true whatever those in `for_all` are, or None."""
    known = terms.value(goal)
    if known is not None:
        return {} if known else None
    script, variables, quantified = _script(terms, goal, for_all)
    answer = _ask(script, quantified, units)
    if isinstance(answer, str):
        raise GaveUp(answer)
    return None if answer is None else {variables[name]: value for name, value in answer}


def _script(terms: Terms, goal: int, for_all: Collection[int]) -> tuple[str, dict[str, int], bool]:
    """SMT-LIB with names by position, so that lanes of one shape ask the same question."""
    names: dict[int, str] = {}
    variables: dict[str, int] = {}
    declarations, bound, lets = [], [], []
    for index in terms.below([goal], lambda i: terms.value(i) is None):
        node = terms.nodes[index]
        name = names[index] = f"t{len(names)}"
        sort = "Bool" if node.width == 1 else f"(_ BitVec {node.width})"
        if node.args:
            lets.append(f"(let (({name} {_expression(terms, node, names)})) ")
        elif index in for_all:
            bound.append(f"({name} {sort})")
        else:
            variables[name] = index
            declarations.append(f"(declare-const {name} {sort})")
    body = "".join(lets) + names[goal] + ")" * len(lets)
    if bound:
        body = f"(forall ({''.join(bound)}) {body})"
    return f"{''.join(declarations)}(assert {body})", variables, bool(bound)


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
def _ask(script: str, quantified: bool, units: int) -> tuple[tuple[str, int], ...] | str | None:
    """A model, None where there is none, or the reason for giving up."""
    import z3

    solver = _tactic(quantified).solver()
    solver.set("rlimit", units, "timeout", units // _UNITS_PER_MILLISECOND)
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
    values = ((variable.name(), model[variable]) for variable in model.decls())
    return tuple(
        (name, int(z3.is_true(value)) if z3.is_bool(value) else value.as_long())
        for name, value in values
        if name[1:].isdigit()
    )


@lru_cache(maxsize=2)
def _tactic(quantified: bool) -> Any:
    import z3

    z3.set_param("memory_max_size", _MEMORY_LIMIT_MB)
    if quantified:
        # E-matching can instantiate `x + 1` without end, and heeds no limit meanwhile.
        return z3.Then("simplify", z3.With("smt", ematching=False))
    rewrite = z3.With("simplify", bv_sort_ac=True, som=False, hoist_mul=False)
    return z3.Then(rewrite, "propagate-values", "solve-eqs", "elim-uncnstr", rewrite, "smt")
