import pytest

from oracles.llvm.releases import toolchain
from oracles.modules.examine import examine_module, try_module
from oracles.modules.outline import Outline
from oracles.modules.source import source_of
from oracles.registry import correctness_setup
from tests.support import on_seeing, spoiling_output, wrapper


def module(**bodies):
    return "".join(f"define void @{name}(ptr %p) {{\n  {body}\n  ret void\n}}\n" for name, body in bodies.items())


def kinds(trial):
    return {name: str(verdict.kind) for name, verdict in trial.verdicts.items()}


def opt_that(tmp_path, command):
    return correctness_setup(toolchain(str(wrapper(tmp_path / "llvm", opt=command))), "opt")


def test_each_crash_costs_only_its_own_function(tmp_path):
    setup = opt_that(tmp_path, on_seeing("fence acquire", "kill -SEGV $$"))
    trial = try_module(setup, module(a="fence release", b="fence acquire", c="", d="fence acquire", e=""))
    assert kinds(trial) == {"a": "tested", "b": "crash", "c": "tested", "d": "crash", "e": "tested"}
    assert [each.text.count("fence") for each in trial.failures.values()] == [1, 1]


def test_a_crash_on_a_global_is_one_failure(tmp_path):
    trial = try_module(
        opt_that(tmp_path, on_seeing("@g = ", "kill -SEGV $$")), "@g = global i8 0\n" + module(a="", b="")
    )
    assert kinds(trial) == {"a": "crash", "b": "crash"} and len(trial.failures) == 1


def test_a_hang_is_seen(tmp_path):
    setup = opt_that(tmp_path, on_seeing("fence", "exec sleep 60"))
    assert examine_module(setup, module(a="fence acquire"), timeout=0.3).kind == "hang"


def test_invalid_output_is_a_crash(tmp_path):
    verdict = examine_module(opt_that(tmp_path, spoiling_output("s/fence acquire/fence/")), module(a="fence acquire"))
    assert verdict.kind == "crash" and verdict.symptom.escaped_verifier


@pytest.mark.parametrize("body", ["fence monotonic", "%x = add i8 %x, 1\n  fence acquire"], ids=["parser", "verifier"])
def test_a_crash_on_invalid_ir_is_no_fault(tmp_path, body):
    trial = try_module(opt_that(tmp_path, on_seeing("fence", "kill -SEGV $$")), module(a=body))
    assert kinds(trial) == {"a": "unsupported"} and not trial.failures


def test_refused_flags_are_no_fault(llvm):
    assert kinds(try_module(correctness_setup(llvm, "opt", ("-passes=nonesuch",)), module(a=""))) == {
        "a": "unsupported"
    }


@pytest.mark.parametrize(
    ("target", "body"),
    [
        ("aarch64", "call void @llvm.x86.sse2.pause()"),
        ("aarch64", 'call void asm sideeffect "cpuid", ""()'),
        ("aarch64", "%x = load x86_fp80, ptr %p\n  %y = fadd x86_fp80 %x, %x\n  store x86_fp80 %y, ptr %p"),
        ("x86-64", "%x = load volatile <vscale x 4 x i32>, ptr %p"),
        ("x86-64", "call void @llvm.x86.clzero(ptr %p)"),
        ("aarch64", "%x = va_arg ptr %p, { i32, i32 }\n  store { i32, i32 } %x, ptr %p"),
        ("wasm32", 'call void %p() [ "deopt"(i8 1) ]'),
        ("wasm32", "call x86_stdcallcc void %p()"),
    ],
)
def test_what_a_back_end_need_not_handle_is_no_fault(llvm, target, body):
    assert kinds(try_module(correctness_setup(llvm, target), module(a=body))) == {"a": "unsupported"}


def test_an_emptied_function_keeps_the_module_valid(llvm):
    text = (
        "@f = constant ptr blockaddress(@pinned, %b)\n$c = comdat any\n"
        "define void @pinned() {\n  br label %b\nb:\n  ret void\n}\n"
        "define linkonce_odr { i8, i8 } @c() comdat prefix { i8 } { i8 1 } !x !{} {\n  ; }\n  ret { i8, i8 } { i8 1, i8 2 }\n}\n"
    )
    outline = Outline(text)
    emptied = Outline(outline.only([])).renamed("c", "f")
    assert list(outline.definitions) == ["pinned", "c"] and "i8 2" not in emptied and "@f()" in emptied
    assert examine_module(correctness_setup(llvm, "opt"), emptied).passed


def test_ir_that_our_parser_stumbles_on_costs_one_function():
    read = source_of(module(a="", b="%x = add i8 1,", c="")).module
    assert list(read.functions) == ["a", "c"] and "line 7" in read.unsupported["b"]
