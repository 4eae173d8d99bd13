import pytest

from triage.history import History


@pytest.mark.parametrize(
    ("bad", "good", "text"),
    [
        (range(14, 23), [13], "since 14"),
        ([17, 18, 21, 22], [*range(10, 17), 19, 20], "17-18, 21-"),
        ([14, 22], [13], "14, 22- (10-12, 15-21 unknown)"),
        ([14], [13], "14 (10-12, 15-22 unknown)"),
        ([22], [19], "22- (10-18, 20-21 unknown)"),
        ([23], [22], "since 23"),
    ],
)
def test_a_release_that_was_not_judged_does_not_read_as_good(bad, good, text):
    assert History.of([], {}, {"bad": list(bad), "good": good, "unknown": [10]}).text == text


def test_a_release_is_bad_if_any_of_its_builds_is():
    history = History.of(["22.0.0git"], {"22.1.2": "good", "21.1.8": "good"}, None)
    assert (history.since, history.came_in(21), history.may_have_come_in(21), history.may_have_come_in(20)) == (22, False, False, True)  # fmt: skip
