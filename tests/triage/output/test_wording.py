import pytest

from triage.output.wording import compact, function_name, spans, upstream_url


def vector(*lanes):
    return f"<{len(lanes)} x i8> <{', '.join(f'i8 {lane}' for lane in lanes)}>"


@pytest.mark.parametrize(
    ("text", "short"),
    [
        (vector(0, 0), vector(0, 0)),
        (vector(*range(8)), vector(*range(8))),
        (f"{vector(*[0] * 64)}, i8 1", "<64 x i8> zeroinitializer, i8 1"),
        (f"ptr to {vector(*[-1] * 8)}", "ptr to <8 x i8> splat (i8 -1)"),
        (vector(0, 5, *[0] * 13, "poison"), "<16 x i8> zeroinitializer (but lane 1 = 5, lane 15 = poison)"),
    ],
)
def test_long_vectors_are_shortened_without_losing_a_lane(text, short):
    assert compact(text) == short


def test_lanes_read_as_places():
    assert [spans(each) for each in ([0], [0, 1], [0, 2, *range(16, 64)])] == ["0", "0 and 1", "0, 2 and 16 to 63"]


def test_a_suspect_loses_its_parameters():
    assert function_name("(anonymous namespace)::VectorCombine::run(llvm::Function&)") == "VectorCombine::run"


def test_only_a_reference_becomes_an_address():
    assert upstream_url("llvm/llvm-project#12") == "https://github.com/llvm/llvm-project/issues/12"
    assert upstream_url("javascript:alert(1)#12") == ""
