"""Which blocks of LLVM run on a function. Everything here raises `NoCoverage` if the build cannot be traced."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracles.compiler.batch import numbered
from oracles.compiler.machine_form import on_machine
from oracles.llvm.coverage.blocks import block_starts, blocks_in
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import NO_BLOCKS, Addresses, Image, image_of
from oracles.llvm.coverage.tracer import Trace, trace
from oracles.setup import Setup
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.syntax.printer import print_module

# A tool that loops has reached all that it ever will by then.
_SECONDS, _SECONDS_A_FUNCTION = 0.5, 0.02

# Matchers, containers, builders and the IR's own classes serve every fold, so a rare block in one only shows the
# shape of the case.
_HELPER_NAME = re.compile(
    r"PatternMatch|^(std|__gnu_cxx)::|^operator|Builder(Base)?(<>)?::(Create|Insert|build)|Folder::|Worklist"
    r"|[dD]emangle|StackTrace|CrashHandler|write_unsigned|get\w*Cost|TTIImpl|~|::(replace(Operand|Use|Value|InstUsesWith)|eraseInst\w*|Insert\w+|CombineTo)$"
    r"|^llvm::(AP(S?Int|Float|IntOps)|Small\w+|Dense\w+|\w*Set(Vector)?|MapVector|String\w+|Folding\w+|Bump\w+|detail"
    r"|hashing|hash_\w+|\w*ilist\w*|SymbolTable\w+|cl|sys|raw_\w+|(\w+_)?cast\w*|isa\w*|\w+_of|Twine|BitVector|[EM]VT|LLT"
    r"|Constant(?!Fold|Range)\w*|Value\w*|User?|Instruction|\w+Inst|\w+Operator|CallBase|\w*Type|DataLayout|Attr\w+"
    r"|Intrinsic|Function|BasicBlock|MD\w+|Metadata\w*|MC\w+|LL(Parser|Lexer)|(Poison|Undef)Value|\w*SDNode"
    r"|AnalysisManager|PreservedAnalyses|Machine(Instr|Operand|Function|RegisterInfo|BasicBlock))\b"
)
_HELPER_FILE = re.compile(
    r"(AP(Int|Float)|AsmWriter|Attributes|AutoUpgrade|Constants|Instructions?|IRBuilder|LL(Parser|Lexer|VMContext\w*)"
    r"|Function|TypeFinder|Pass|PassManager|Metadata|Type|Value|\w*Verifier|\w*MC[A-Z]\w*|\w*(Asm|Inst)Printer\w*|CommandLine|Signals|ErrorHandling)\.cpp"
)
_CHANGES_CODE = re.compile(
    r"::(Create|build[A-Z]|[rR]eplace[A-Z]|set(Operand|Has|Is|No|ShuffleMask)|swap(Operands|Values)|(copy|and)IRFlags"
    r"|CombineTo|get(Machine)?Node$|get(VectorShuffle|SetCC|Select)$)|^llvm::User::operator"
)


class Module(NamedTuple):
    text: bytes
    functions: int


def image_for(setup: Setup) -> Image:
    return image_of(setup.command[0])


@lru_cache(maxsize=1 << 16)
def is_helper(image: Image, function: int) -> bool:
    return bool(_HELPER_FILE.fullmatch(image.file(function)) or _HELPER_NAME.search(bare_name(image.name(function))))


def bare_name(demangled: str) -> str:
    """The name without its result, its parameters and the arguments of its templates."""
    name, count = demangled.replace("(anonymous namespace)::", ""), 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    return name.partition("(")[0].replace("operator ", "operator_").rpartition(" ")[2]


def all_blocks(setup: Setup, function: Function) -> Addresses:
    """The blocks that a function reaches anywhere in LLVM, but for helpers and what runs on an empty module too.

    Decoding all of LLVM would take minutes, so a first run finds the functions that are entered.
    """
    image, module = image_for(setup), module_of(setup, [function])
    entries = _traced(setup, module, _entries_after_start_up(setup)).reached
    entered = [each for each in image.functions_at(entries).tolist() if not is_helper(image, each)]
    blocks = np.concatenate([NO_BLOCKS, *(blocks_of(image, each) for each in entered)])
    return _traced(setup, module, np.unique(blocks)).reached


def blocks_in_the_component(setup: Setup, function: Function) -> Addresses:
    """The same within the source files of the pass, whose blocks are cached. It costs a quarter as much."""
    image = image_for(setup)
    reached = _traced(setup, module_of(setup, [function]), blocks_in(image, files_of(image, setup.component))).reached
    is_a_helpers = [is_helper(image, each) for each in image.functions_at(reached).tolist()]
    own: Addresses = reached[~np.array(is_a_helpers, bool)]
    return own


@lru_cache(maxsize=16)
def _entries_after_start_up(setup: Setup) -> Addresses:
    starts = image_for(setup).starts
    return np.setdiff1d(starts, _traced(setup, module_of(setup, []), starts).reached, assume_unique=True)


@lru_cache(maxsize=1 << 15)
def blocks_of(image: Image, function: int) -> Addresses:
    return np.array(list(block_starts(image, function)), np.uint32)


def first_to_reach(setup: Setup, module: Module, blocks: Addresses) -> NDArray[np.float64]:
    """For each block, the place of the first function that reaches it, or infinity."""
    traced = _traced(setup, module, blocks)
    places = np.full(len(blocks), np.inf)
    for place, reached in enumerate(traced.by_function or [traced.reached]):
        places[np.searchsorted(blocks, reached)] = place
    return places


def reached_by_each(setup: Setup, functions: Sequence[Function], blocks: Addresses) -> list[Addresses]:
    """A crash, or a pipeline in which functions cannot be told apart, costs a process for each function."""
    if len(functions) > 1:
        # The last function is also credited with what the tool does at the end, so a spare one takes that place.
        module = module_of(setup, [*functions, functions[0]])
        if together := _traced(setup, module, blocks, every_function=True).by_function:
            return together[:-1]
    return [_traced(setup, module_of(setup, [function]), blocks).reached for function in functions]


def module_of(setup: Setup, functions: Sequence[Function]) -> Module:
    if setup.tool is Tool.LLC:
        functions = [on_machine(setup, function) for function in functions]
    return Module(print_module(numbered(functions), setup.toolchain.dialect).encode(), len(functions))


def _traced(setup: Setup, module: Module, blocks: Addresses, *, every_function: bool = False) -> Trace:
    seconds = _SECONDS + _SECONDS_A_FUNCTION * module.functions
    return trace(setup.toolchain, setup.text_command, *module, blocks, every_function=every_function, seconds=seconds)


@lru_cache(maxsize=1 << 14)
def changes_code(image: Image, block: int) -> bool:
    """Whether the block calls something that makes, replaces or alters an instruction or a node."""
    from iced_x86 import Decoder, FlowControl

    function = int(image.functions_at(np.array([block], np.uint32))[0])
    code = image.code(function)[block - int(image.starts[function]) :]
    for instruction in Decoder(64, code, ip=block):
        flow = instruction.flow_control
        if flow in (FlowControl.CALL, FlowControl.UNCONDITIONAL_BRANCH):
            callee = int(image.functions_at(np.array([instruction.near_branch_target], np.uint32))[0])
            if callee != function and _CHANGES_CODE.search(bare_name(image.name(callee))):
                return True
        if flow not in (FlowControl.NEXT, FlowControl.CALL, FlowControl.INDIRECT_CALL):
            break
    return False


@lru_cache(maxsize=256)
def callees_of(image: Image, symbol: str) -> frozenset[str]:
    """The symbols of the functions that it calls by name."""
    from iced_x86 import Decoder, FlowControl

    code = (Decoder(64, image.code(each), ip=int(image.starts[each])) for each in image.clones_of(symbol))
    targets = {each.near_branch_target for part in code for each in part if each.flow_control == FlowControl.CALL}
    return frozenset(map(image.base_symbol, image.functions_at(np.array(sorted(targets), np.uint32)).tolist()))
