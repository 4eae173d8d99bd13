from oracles.cpu_time import Stage, measured, stage


def test_triage_keeps_the_stages_inside_it_and_a_measurement_starts_empty():
    with measured() as first, stage(Stage.EMULATION), stage(Stage.LINK):
        pass
    with measured() as second, stage(Stage.TRIAGE), stage(Stage.OPT):
        pass
    assert set(first) == {Stage.OTHER, Stage.EMULATION, Stage.LINK}
    assert set(second) == {Stage.OTHER, Stage.TRIAGE}
