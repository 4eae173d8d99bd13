import os
import signal
import threading

import pytest
import z3

from reference.refinement.refine import Effort, refine
from tests.support import straight


def factoring(product):
    lines = ("%x = zext i64 %a to i128", "%y = zext i64 %b to i128", "%p = mul i128 %x, %y")
    source = straight("i64 %a, i64 %b", *lines, f"%r = icmp eq i128 %p, {product}", "i1")
    return source, straight("i64 %a, i64 %b", "%r = icmp ne i64 %a, %a", "i1")


def test_a_huge_formula_is_unknown_and_never_reaches_z3(monkeypatch):
    def chain(last):
        steps = [f"%v{n + 1} = {('add', 'xor', 'mul')[n % 3]} i32 %v{n}, %b" for n in range(10_000)]
        return straight("i32 %v0, i32 %b", *steps, f"%r = {last}", "i32")

    monkeypatch.delattr(z3.Solver, "from_string")
    judgement = refine(chain("add i32 %v10000, %v10000"), chain("shl i32 %v10000, 1"), Effort(8))
    assert judgement.verdict == "unknown" and "too large" in judgement.detail


def test_ctrl_c_inside_z3_reaches_the_program(monkeypatch):
    check, timer = z3.Solver.check, threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))

    def interrupted(solver):
        if not timer.ident:
            timer.start()
        return check(solver)

    monkeypatch.setattr(z3.Solver, "check", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            refine(*factoring((2**61 - 1) * (2**64 - 59)))
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


def test_time_spent_waiting_for_a_core_does_not_decide(monkeypatch):
    check, waits = z3.Solver.check, [z3.unknown]
    monkeypatch.setattr(z3.Solver, "check", lambda solver: waits.pop() if waits else check(solver))
    monkeypatch.setattr(z3.Solver, "reason_unknown", lambda _: "timeout")
    pair = (straight("i21 %a", f"%r = {each}", "i21") for each in ("mul i21 %a, 64", "shl i21 %a, 6"))
    assert refine(*pair).verdict == "correct" and not waits
