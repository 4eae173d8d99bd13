import subprocess

import pytest

from fuzz.patches.patch import Changed
from fuzz.patches.reading import read_patch
from oracles.errors import ToolError

SOURCE = "llvm/lib/Transforms/InstCombine/InstCombineCalls.cpp"
TEST = "llvm/test/Transforms/InstCombine/funnel.ll"
FILLER = "".join(f"  step({number});\n" for number in range(9))
BEFORE = f"""#include "Header.h"
STATISTIC(NumSteps, "Steps");

static bool untouched(Value *V) {{
{FILLER}}}

Instruction *InstCombinerImpl::visitCallInst(CallInst &CI) {{
{FILLER}
  one();
{FILLER}}}

static std::optional<APInt>
nameOnItsOwnLine(Value *V,
                 unsigned Depth) {{
{FILLER}  two();
}}

static void onlyItsCommentChanges() {{
  // three
}}
"""
AFTER = (
    BEFORE.replace("one()", "uno()").replace("two()", "dos()").replace("three", "tres")
    + "\nstatic Value *brandNewHelper(Value *V) {\n  return V;\n}"
)
CHANGED = (
    Changed(SOURCE, "InstCombinerImpl::visitCallInst", (27,)),
    Changed(SOURCE, "nameOnItsOwnLine", (51,)),
    Changed(SOURCE, "brandNewHelper", (58, 59)),
)
OLD_TEST = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n\n" + "".join(
    f"define i8 @old{number}(i8 %a) {{\n  ret i8 %a\n}}\n\n" for number in range(3)
)
NEW_TEST = """define i8 @added(i8 %a) {
; CHECK-LABEL: @added(
  %r = call i8 @llvm.fshl.i8(i8 0, i8 %a, i8 3)
  call void @use(i8 %r)
  ret i8 %r
}
"""
QUOTE = """diff --git a/llvm/lib/Quoted.cpp b/llvm/lib/Quoted.cpp
--- a/llvm/lib/Quoted.cpp
+++ b/llvm/lib/Quoted.cpp
@@ -5,2 +5,2 @@ void quoted() {
   first();
-  wrong();
+  right();
"""


@pytest.fixture
def folded(repository):
    repository.commit({SOURCE: BEFORE, TEST: OLD_TEST})
    repository.commit({SOURCE: AFTER, TEST: OLD_TEST + NEW_TEST}, "Fold more\n\n--- a line of it\n+ and another")
    return repository


@pytest.mark.parametrize(
    ("words", "saved_as"),
    [
        (("diff", "HEAD~"), lambda data: data),
        (("diff", "HEAD~"), lambda data: data.replace(b"\n \n", b"\n\n").rstrip()),
        (("diff", "HEAD~", "-U0"), lambda data: data),
        (("show",), lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        (("show", "--color=always", "-U1"), lambda data: data),
        (("diff", "HEAD~", "--no-prefix", "-U999"), lambda data: data),
        (("format-patch", "-1", "--stdout"), lambda data: data),
    ],
)
def test_a_patch_gives_its_changed_functions_and_added_tests(folded, words, saved_as):
    for checkout in (None, folded.folder):
        patch = read_patch(saved_as(folded.git(*words)), "patch", checkout)
        assert patch.changed == CHANGED
        [test] = patch.tests
        assert test.path == TEST and NEW_TEST in test.touched and "@old" not in test.touched
        assert "-passes=instcombine" in test.touched and not patch.left_out


@pytest.mark.parametrize(
    "quote", [QUOTE, QUOTE + "\nThat was\ncommit 1234abcd.", QUOTE.replace("+  right();\n", "...")]
)
@pytest.mark.parametrize(
    "words", [("show",), ("format-patch", "-1", "--stdout"), ("format-patch", "-1", "--stdout", "-p")]
)
def test_a_hunk_that_a_message_quotes_is_no_change(folded, quote, words):
    folded.git("commit", "--amend", "--cleanup=verbatim", "-m", f"Fold more\n\n{quote}")
    assert read_patch(folded.git(*words), "patch", None).changed == CHANGED


@pytest.mark.parametrize(
    "words", [("format-patch", "-2", "--stdout"), ("log", "-p", "-2"), ("log", "-p", "-2", "--oneline")]
)
def test_a_series_is_read_as_its_net_change(folded, words):
    later = "// A new first line.\n" + AFTER.replace("  dos();", "  dos();\n  more();")
    folded.commit({SOURCE: later, TEST: OLD_TEST + NEW_TEST.replace("i8 3", "i8 4")})
    for checkout in (None, folded.folder):
        patch = read_patch(folded.git(*words), "patch", checkout)
        assert [each.lines for each in patch.changed] == [(28,), (52, 53), (60, 61)]
        [test] = patch.tests
        assert "i8 4" in test.touched and "i8 3" not in test.touched


def test_a_message_may_hold_the_line_that_ends_it(folded):
    folded.git("commit", "--amend", "--cleanup=verbatim", "-m", f"Fold more\n\n---\n{QUOTE}")
    assert read_patch(folded.git("format-patch", "-1", "--stdout"), "patch", None).changed == CHANGED


def test_renames_modes_binaries_and_deletions_do_not_disturb(repository):
    renamed = "llvm/lib/Né w.cpp"
    repository.commit({SOURCE: BEFORE, "llvm/lib/Gone.cpp": "int x;\n", "llvm/lib/Run.cpp": "", "llvm/lib/O.bin": "\0"})
    repository.git("mv", SOURCE, renamed)
    repository.git("rm", "llvm/lib/Gone.cpp")
    (repository.folder / "llvm/lib/Run.cpp").chmod(0o755)
    repository.commit({renamed: BEFORE.replace("one()", "uno()"), "llvm/lib/O.bin": "\0\1", "llvm/z.txt": "Last\n"})
    for words in (("show",), ("format-patch", "-1", "--stdout"), ("format-patch", "-1", "--stdout", "-p")):
        patch = read_patch(repository.git(*words), "patch", repository.folder)
        assert patch.changed == (CHANGED[0]._replace(path=renamed),)


def test_plain_diff_and_quilt_are_read(repository):
    repository.write({f"tree.orig/{SOURCE}": BEFORE, f"tree/{SOURCE}": AFTER})
    diff = subprocess.run(["diff", "-ru", "tree.orig", "tree"], cwd=repository.folder, capture_output=True).stdout
    header = f"Description: Fold more\n{QUOTE}as was said.\n\nIndex: tree/{SOURCE}\n{'=' * 67}\n"
    for data in (diff, header.encode() + diff.partition(b"\n")[2]):
        assert read_patch(data, "patch", repository.folder / "tree").changed == CHANGED


def test_what_is_no_whole_patch_of_llvm_is_refused(folded):
    diff = folded.git("diff", "HEAD~")
    with pytest.raises(ToolError, match="notes is not a unified diff"):
        read_patch(b"This is no diff.\n\xff", "notes", None)
    for damaged in (diff[: diff.index(b"+  uno")], diff[:-60], QUOTE.replace("-5,2", "-99999999999,2").encode()):
        with pytest.raises(ToolError, match="cut off"):
            read_patch(damaged, "patch", None)
    for other in (b"clang/lib/", b"llvm/unittests/", b"llvm/tools/opt/", b"mlir/lib/"):
        with pytest.raises(ToolError, match="changes no code in llvm/lib"):
            read_patch(QUOTE.encode().replace(b"llvm/lib/", other), "patch", None)
