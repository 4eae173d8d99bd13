from oracles.llvm import process


def test_a_stopped_tool_times_out():
    assert process.run(["sh", "-c", "kill -STOP $$"], seconds=0.2).exceeded is process.Limit.TIME
