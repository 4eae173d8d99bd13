"""The flags that a lit test gives to `opt` and `llc`. The lines are read as data, and nothing in them is run."""

import platform
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from oracles.modules.outline import Outline
from oracles.targets.flags import Flags, architecture_in, option_of, values_of
from oracles.targets.opt import OPT
from oracles.targets.table import BACK_ENDS, completed, implied_target
from oracles.targets.target import BackEnd

_RUN = re.compile(r"^[ \t]*;[; \t]*RUN:(.*)$", re.MULTILINE)
_TOOL = re.compile(r"(?:.*/|%)?(opt|llc)(?:-\d+)?")
_SEPARATORS = ("|", "||", "&&", ";", "%{", "%}")
_REDIRECTION = re.compile(r"(?<!\S)(?:[\d&]?>[>&]?|<)\s*[^\s|;]+")
_INPUT_FILE = re.compile(r"-|.*%.*|.*\.(ll|bc)")
# A tool runs in an empty folder, so only a flag with one of these could name a file of the user's. lit puts a path for
# a percent sign, and a word that begins with an at sign is a file of further flags.
_PATH = re.compile(r"[/\\%@~]|\.\.|[^ -~]")
# An option with one of these words in its name reports on the work, names a file, or starts another program.
_OUTPUT_WORDS = frozenset({
    "output", "print", "printer", "debug", "dump", "stats", "remarks", "view", "dot", "dotcfg", "mssa", "show",
    "verbose", "syntax", "export", "help", "version", "file", "filename", "path", "dir", "directory", "summary",
    "plugin", "channel", "exec", "assembler", "trace",
})  # fmt: skip
_OUTPUT_OPTIONS = frozenset({
    "o", "S", "f", "M", "p", "load", "analyze", "filetype", "time-passes", "stop-after", "stop-before", "thinlto-bc",
    "module-hash", "riscv-no-aliases", "wasm-keep-registers", "wasm-disable-explicit-locals", "ppc-asm-full-reg-names",
    "ppc-vsr-nums-as-vr", "fast-isel-abort",
})  # fmt: skip
# With these, `llc` expects its input to have been through some of its passes already.
_PARTIAL_PIPELINES = ("run-pass", "start-after", "start-before", "x")
# These passes write files, open a viewer, or crash on purpose.
_UNWANTED_PASSES = re.compile(r"(?<![-\w])-*(dot-|view-|insert-gcov|trigger-)")

# The passes whose output has to refine their input. Others, such as the sanitizers, change what a function does.
_PRESERVING_PASSES = frozenset({
    "O0", "O1", "O2", "O3", "Os", "Oz", "default", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link", "module",
    "cgscc", "function", "loop", "loop-mssa", "require", "invalidate", "verify", "print", "adce",
    "aggressive-instcombine", "always-inline", "bdce", "break-crit-edges", "callsite-splitting", "canon-freeze",
    "codegenprepare", "consthoist", "constraint-elimination", "correlated-propagation", "dce", "dfa-jump-threading",
    "div-rem-pairs", "dse", "early-cse", "expand-reductions", "fix-irreducible", "flatten-cfg", "float2int",
    "function-attrs", "gvn", "gvn-hoist", "gvn-sink", "indvars", "infer-alignment", "inline", "instcombine",
    "instnamer", "instsimplify", "ipsccp", "irce", "jump-threading", "lcssa", "licm", "load-store-vectorizer",
    "loop-deletion", "loop-flatten", "loop-idiom", "loop-instsimplify", "loop-load-elim", "loop-reduce", "loop-rotate",
    "loop-simplify", "loop-simplifycfg", "loop-sink", "loop-unroll", "loop-unroll-full", "loop-vectorize",
    "lower-switch", "mem2reg", "memcpyopt", "mergereturn", "mldst-motion", "nary-reassociate", "newgvn", "reassociate",
    "scalarizer", "sccp", "sink", "slsr", "sroa", "separate-const-offset-from-gep", "simple-loop-unswitch",
    "simplifycfg", "slp-vectorizer", "speculative-execution", "tailcallelim", "typepromotion", "vector-combine",
})  # fmt: skip
# These options let LLVM assume more than the IR says, or leave out a `freeze` that it needs.
_CHANGES_MEANING = re.compile(
    r"fp-math|fp-contract|unsafe|denormal|force-attribute|passes-ep|assume|recip|^freeze-|tail-predication"
)


class RunLine(NamedTuple):
    target: str
    flags: Flags
    # An `llc` command that names no machine has one of these for each back end.
    portable: bool = False

    @property
    def judges_values(self) -> bool:
        """Whether the output has to mean what the input does. If not, only a crash or a hang is a fault."""
        if any(_CHANGES_MEANING.search(option_of(flag)) for flag in self.flags):
            return False
        return self.target != OPT.name or _PRESERVING_PASSES.issuperset(passes_of(self.flags))


def passes_of(flags: Flags) -> list[str]:
    """Without `-passes`, a flag that has no value is taken for a pass, as releases up to 15 take it."""
    if pipelines := values_of(flags, "passes"):
        return re.findall(r"[-\w]+", re.sub(r"<[^>]*>+", "", ",".join(pipelines)))
    return [flag.lstrip("-") for flag in flags if "=" not in flag]


def run_lines(text: str) -> list[RunLine]:
    """Each distinct use of `opt`, and of `llc` for one of our back ends. A command that should fail is left out."""
    found: list[RunLine] = []
    triple = None
    for tool, flags in _commands(text):
        if tool == "opt":
            if flags:
                found.append(RunLine(OPT.name, flags))
        elif not any(option_of(flag) in _PARTIAL_PIPELINES for flag in flags):
            if triple is None:
                triple = Outline(text).triple
            found += _for_back_ends(flags, triple)
    return list(dict.fromkeys(found))


def foreign_machines(text: str) -> list[str]:
    """What the commands of `llc` that `run_lines` leaves out for want of a back end are for."""
    triple = Outline(text).triple
    foreign = (flags for tool, flags in _commands(text) if tool == "llc" and not _for_back_ends(flags, triple))
    return [architecture_in(flags) or triple for flags in foreign]


def _commands(text: str) -> Iterator[tuple[str, Flags]]:
    script = "".join(f"{line.strip()}\n" for line in _RUN.findall(text)).replace("\\\n", " ")
    for line in script.splitlines():
        lexer = shlex.shlex(_REDIRECTION.sub(" ", line), posix=True, punctuation_chars="|&;")
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            words = list(lexer)
        except ValueError:  # A quote is left open, so lit could not run the line either.
            continue
        for _, command in groupby(words, key=lambda word: word in _SEPARATORS):
            program, *arguments = command
            tool, flags = _TOOL.fullmatch(program), _flags(arguments)
            if tool and not _UNWANTED_PASSES.search(" ".join(flags)):
                yield tool[1], flags


def _flags(arguments: Sequence[str]) -> Flags:
    """Each option as one word, less the inputs, paths, and the options that only name or choose outputs."""
    options: list[str] = []
    for word in arguments:
        if word.startswith("-") and word != "-":
            options.append(word.removeprefix("-") if word.startswith("--") else word)
        elif options and "=" not in options[-1] and not _INPUT_FILE.fullmatch(word):
            options[-1] += f"={word}"
    return tuple(flag for flag in options if not _is_about_output(flag) and not _PATH.search(flag))


def _is_about_output(flag: str) -> bool:
    option = option_of(flag)
    return option in _OUTPUT_OPTIONS or not _OUTPUT_WORDS.isdisjoint(option.split("-"))


def _for_back_ends(flags: Flags, module_triple: str) -> list[RunLine]:
    """As in `llc`, `-march` counts first, then `-mtriple`, then the module's triple, and last the host."""
    if module_triple and not values_of(flags, "mtriple"):
        flags = (f"-mtriple={module_triple}", *flags)
    named = values_of(flags, "march") or values_of(flags, "mtriple")
    if not named and not values_of(flags, "mcpu") and not values_of(flags, "mattr"):
        return [RunLine(name, completed(each, flags), portable=True) for name, each in BACK_ENDS.items()]
    machine = named[-1] if named else platform.machine()
    candidates = [name for name, each in BACK_ENDS.items() if is_for(each, machine)]
    if not candidates:
        return []
    implied = implied_target(flags)
    name = implied if implied and implied in candidates else candidates[0]
    return [RunLine(name, completed(BACK_ENDS[name], flags))]


def is_for(back_end: BackEnd, triple: str) -> bool:
    """Whether a triple, or a value of `-march`, names the back end's architecture."""
    own = (back_end.triple.partition("-")[0], *back_end.aliases)
    return triple in own or triple.partition("-")[0] in own
