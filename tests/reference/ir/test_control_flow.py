import cProfile
import pstats
import random

import reference
from reference.ir.control_flow import Dominators, execution_order, graph_of, in_loops, reachable
from reference.ir.function import Block, Function, Instruction
from reference.ir.types import VOID


def with_edges(graph):
    blocks = (Block(label, (Instruction("", "br", VOID, labels=tuple(after)),)) for label, after in graph.items())
    return Function("f", (), VOID, tuple(blocks))


def test_dominators_and_loops_meet_their_definitions():
    source, labels = random.Random(0), "abcdefgh"
    for _ in range(200):
        function = with_edges({label: source.sample(labels[1:], source.randrange(3)) for label in labels})
        graph, tree = graph_of(function), Dominators(function)
        alive = reachable(graph, ["a"])
        assert sorted(execution_order(function)) == sorted(alive)
        assert in_loops(graph) == {label for label in labels if label in reachable(graph, graph[label])}
        for first in labels:
            around = reachable(graph | {first: ()}, ["a"]) - {first}
            assert {each for each in alive if tree.dominates(first, each)} == alive - around


def test_an_inner_loop_runs_before_the_rest_of_the_outer_one():
    assert execution_order(with_edges({"a": "b", "b": "cf", "c": "ed", "d": "c", "e": "b", "f": ""})) == list("abcdef")


def calls_to_read(blocks):
    chain = "".join(f"b{each}: br i1 %c, label %b{each + 1}, label %b{blocks}\n" for each in range(blocks))
    with cProfile.Profile() as profile:
        reference.parse(f"define void @f(i1 %c) {{\n{chain}b{blocks}: ret void }}")
    return pstats.Stats(profile).total_calls


def test_reading_blocks_takes_linear_work():
    calls_to_read(1)
    assert calls_to_read(2000) < 5 * calls_to_read(500)
