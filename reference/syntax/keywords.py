"""The words that begin an instruction, a constant or a top-level item. Any other word among them is an attribute."""

import re

from reference.ir.opcodes import OPCODES, TERMINATORS

CALL_PREFIXES = ("call", "tail", "musttail", "notail")
CASTS = ("bitcast", "ptrtoint", "ptrtoaddr", "inttoptr")
OPERAND_COUNTS = {"select": 3, "freeze": 1, "extractelement": 2, "insertelement": 3, "shufflevector": 3}
PLAIN_OPCODES = {name: opcode for name, opcode in OPCODES.items() if not opcode.intrinsic}
UNMODELLED_OPCODES = frozenset((
    "addrspacecast", "fence", "cmpxchg", "atomicrmw", "invoke", "callbr", "resume", "indirectbr", "va_arg",
    "landingpad", "catchpad", "cleanuppad", "catchswitch", "catchret", "cleanupret", "blockaddress",
    "dso_local_equivalent", "no_cfi", "ptrauth",
))  # fmt: skip
# These can stand as an instruction or as a constant expression.
EXPRESSIONS = frozenset({*PLAIN_OPCODES, *OPERAND_COUNTS, *UNMODELLED_OPCODES, *CASTS, "getelementptr"})
TOP_LEVEL = frozenset((
    "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb",
))  # fmt: skip

_MEMORY_AND_MEMBERS = ("load", "store", "alloca", "phi", "insertvalue", "extractvalue")
_STATEMENTS = frozenset({*EXPRESSIONS, *CALL_PREFIXES, *TERMINATORS, *_MEMORY_AND_MEMBERS, *TOP_LEVEL})
_CONSTANTS = re.compile(r"true|false|null|none|undef|poison|zeroinitializer|splat|c|[usf]0x\w+")


def is_free_word(token: str) -> bool:
    """Whether the token is spelled like a keyword, and begins no statement and no constant."""
    return token.isidentifier() and token.islower() and token not in _STATEMENTS and not _CONSTANTS.fullmatch(token)
