import pytest

from fuzz.patches.patch import Changed
from fuzz.patches.reading import read_patch
from oracles.errors import ToolError

PATH = "llvm/lib/Transforms/Vectorize/Packer.cpp"
FILLER = "".join(f"    step({number});\n" for number in range(5))
SOURCE = f"""#include "Packer.h"
#define OPEN(X) if (X) {{ \\
  {{
static cl::opt<int> Limit("limit", cl::init(MARK_option),
                          cl::desc("not a brace: {{"));
static const Entry Table[] = {{
    {{1, MARK_table}},
}};
namespace llvm {{
namespace {{
template <typename T, typename U = std::pair<T, T>>
class LLVM_ABI Packer final : public Base<T> {{
  int Width = MARK_member;

public:
  Packer(int A, Options B = {{}}) : Width{{A}}, Other(B), Last{{1}} {{
    MARK_constructor;
  }}
  bool declared(int Depth = MARK_default) const;

  struct Entry {{
    bool operator==(const Entry &E) const {{ return MARK_operator; }}
    [[nodiscard]] auto cost() const -> int {{
      return MARK_nested;
    }}
  }};

  int shown() const {{
    MARK_shown;
  }}

  void deep() {{
    char C = '}}', Q = '"'; // }}
    /* }} */ use("\\"}}", R"x(" }})x", 1'000);
#ifdef FAST
    if (fast()) {{
#else
    if (slow()) {{
#endif
{FILLER}      each(Values, [&](int V) {{
        MARK_lambda;
      }});
{FILLER}    }}
  }}
}};
}} // namespace
INITIALIZE_PASS(Packer, "packer", false)
static int helper(int A) {{
  return MARK_helper;
}}
class Packer::Estimator : public Base {{
  int estimate() {{ return helper(MARK_estimate); }}
}};
template <> void Packer<int>::run() {{
  Estimator().estimate(MARK_run);
}}
}} // namespace llvm
"""


def line_of(mark, source=SOURCE):
    return source[: source.index(mark)].count("\n") + 1


@pytest.mark.parametrize(
    ("mark", "in_checkout", "in_hunk"),
    [
        ("MARK_option", "", ""),
        ("MARK_table", "", ""),
        ("MARK_member", "", ""),
        ("MARK_default", "", ""),
        ("MARK_constructor", "Packer::Packer", "Packer::Packer"),
        ("MARK_operator", "Packer::Entry::operator==", "Entry::operator=="),
        ("MARK_nested", "Packer::Entry::cost", "Entry::cost"),
        ("MARK_shown", "Packer::shown", "shown"),
        ("MARK_lambda", "Packer::deep", ""),
        ("MARK_helper", "helper", "helper"),
        ("MARK_estimate", "Packer::Estimator::estimate", "Packer::Estimator::estimate"),
        ("MARK_run", "Packer::run", "Packer::run"),
    ],
)
def test_a_change_is_put_in_its_function_or_else_in_its_file(repository, mark, in_checkout, in_hunk):
    diff = repository.change(PATH, SOURCE, SOURCE.replace(mark, "other"))
    for checkout, name in ((repository.folder, in_checkout), (None, in_hunk)):
        [changed] = read_patch(diff, "patch", checkout).changed
        assert changed[:3] == (PATH, name, (line_of(mark),))


def test_the_checkout_may_have_the_patch_or_not_and_may_have_moved_on(repository):
    after = SOURCE.replace("  return MARK_helper;", "  check(A);\n  // Why.\n  return A;")
    diff = repository.change(PATH, SOURCE, after, "--relative=llvm")
    number = line_of("MARK_helper")
    callers = (("Packer::Estimator::estimate",), ("Packer::run",))
    for source, shift, known in (
        (after, 0, callers),
        (SOURCE, 0, callers),
        ("\n\n" + after, 2, callers),
        ("\n" + SOURCE.replace("INITIALIZE_PASS", "REGISTER"), 1, callers),
        ("int unrelated;\n", 0, ()),
    ):
        repository.write({PATH: source})
        expected = Changed(PATH.removeprefix("llvm/"), "helper", (number + shift, number + shift + 2), known)
        for checkout in (repository.folder, repository.folder / "llvm"):
            assert read_patch(diff, "patch", checkout).changed == (expected,)


def test_a_hunk_that_does_not_fit_leaves_the_others_their_checkout(repository):
    after = SOURCE.replace("MARK_lambda", "one").replace("MARK_run", "two")
    diff = repository.change(PATH, SOURCE, after)
    repository.write({PATH: after.replace("two", "three")})
    changed = read_patch(diff, "patch", repository.folder).changed
    assert [each[1:3] for each in changed] == [
        ("Packer::deep", (line_of("MARK_lambda"),)),
        ("Packer::run", (line_of("MARK_run"),)),
    ]


def test_removed_code_is_at_the_next_line_and_a_removed_function_is_nowhere(repository):
    after = SOURCE.replace("    MARK_shown;\n", "").replace(
        "static int helper(int A) {\n  return MARK_helper;\n}\n", ""
    )
    diff = repository.change(PATH, SOURCE, after)
    assert read_patch(diff, "patch", repository.folder).changed == (
        Changed(PATH, "Packer::shown", (line_of("MARK_shown"),)),
    )


def test_includes_comments_and_the_declaration_of_a_changed_function_are_no_change(repository):
    header, declared = "llvm/include/llvm/Packer.h", "class Packer {\n  int size() const;\n};\n"
    repository.commit({header: declared, PATH: "int Packer::size() const {\n  return 1;\n}\n"})
    repository.commit({header: "#include <map>\n\n/* A\n   packer. */\n" + declared})
    with pytest.raises(ToolError, match="changes no code"):
        read_patch(repository.git("show"), "patch", None)
    repository.commit(
        {header: declared.replace("()", "(int A)"), PATH: "int Packer::size(int A) const {\n  return 1;\n}\n"}
    )
    for checkout in (None, repository.folder):
        assert read_patch(repository.git("show"), "patch", checkout).changed == (Changed(PATH, "Packer::size", (1,)),)


def test_nothing_outside_the_checkout_is_read(repository, tmp_path):
    diff = repository.change(PATH, SOURCE, SOURCE.replace("MARK_lambda", "other"))
    outside = (repository.folder / PATH).rename(tmp_path / "Outside.cpp")
    (repository.folder / PATH).symlink_to(outside)
    for path in (PATH, "llvm/lib/../../../Outside.cpp", f"llvm/lib/{outside}", "llvm/lib/\0.cpp"):
        [changed] = read_patch(diff.replace(PATH.encode(), path.encode()), "patch", repository.folder).changed
        assert changed.name == ""


@pytest.mark.parametrize(
    ("path", "back_ends", "left_out"),
    [
        ("lib/Target/RISCV/RISCVInstrInfo.td", ("riscv64",), ""),
        ("lib/Target/AArch64/AArch64InstrInfo.td", ("aarch64",), ""),
        ("lib/Target/AArch64/AArch64SVEInstrInfo.td", ("aarch64", "aarch64-sve"), ""),
        ("lib/Target/AArch64/GISel/Combiner.cpp", ("aarch64", "aarch64-gisel"), ""),
        ("lib/Target/AMDGPU/SIInstructions.td", (), "is for amdgpu, which is no target of foldfuzz"),
        ("utils/TableGen/Emitter.cpp", (), "is part of TableGen, and a run cannot aim at what that generates"),
    ],
)
def test_a_file_of_a_back_end_aims_at_it(repository, path, back_ends, left_out):
    diff = repository.change(f"llvm/{path}", "def : Pat<(add x), (A x)>;\n", "def : Pat<(add x), (B x)>;\n")
    patch = read_patch(diff, "patch", None)
    assert patch.back_ends == back_ends
    assert patch.left_out == ((f"llvm/{path} {left_out}",) if left_out else ())
    assert [each[:2] for each in patch.changed] == (
        [] if "utils" in path or "AMDGPU" in path else [(f"llvm/{path}", "")]
    )
