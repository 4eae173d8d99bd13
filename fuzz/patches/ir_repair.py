"""Make valid IR of the parts of a test that a diff shows."""

import re

_TYPE = r"<[^<>]*>|\{[^{}]*\}|ptr addrspace\(\d+\)|\w+"
_GLOBAL = r"@[-\w.$]+"
_LOCAL = r"%([-\w.$]+)"
_CALL = re.compile(rf"\b(?:call|invoke) (?:.*? )??({_TYPE}) (?:\([^()]*\) )?({_GLOBAL})\((.*)\)")
_CHECK = re.compile(r"\s*; *([-\w]+?)(-LABEL|-SAME|-NEXT|-EMPTY)?:(.*)")


def with_missing_declarations(module: str) -> str:
    """The module with a declaration for each global that it lacks, and without metadata that it does not define."""
    nodes = set(re.findall(r"^(!\d+) = ", module, re.MULTILINE))
    if not nodes.issuperset(re.findall(r"!\d+", _without_comments(module))):
        module = re.sub(r"^!.*\n|,? ![\w.]+ !\d+", "", module, flags=re.MULTILINE)
    code = _without_comments(module)
    declared = set(re.findall(rf"^(?:\s*(?:declare|define) [^@]*)?({_GLOBAL})", code, re.MULTILINE))
    # A test declares its callees once, mostly outside the diff, so their types are taken from the calls.
    for result, callee, arguments in _CALL.findall(code):
        if callee not in declared:
            declared.add(callee)
            types = re.findall(rf"(?:^|, )({_TYPE})", re.sub(r"<[^<>]*,[^<>]*>|\([^()]*,[^()]*\)", "", arguments))
            module += f"declare {result} {callee}({', '.join(types)})\n"
    others = [name for name in dict.fromkeys(re.findall(_GLOBAL, code)) if name not in declared]
    return module + "".join(f"{name} = external global [0 x i8]\n" for name in others)


def rebuilt_from_checks(lines: list[str]) -> str:
    """A function of one block, from its `define` line and the lines of `update_test_checks.py`, or else nothing."""
    checks = [found for line in lines[1:] if (found := _CHECK.match(line))]
    body = [each[3].strip() for each in checks if each[1] == checks[0][1] and each[2] not in ("-LABEL", "-SAME")]
    if body and re.search(r":(\]\])?$", body[0]):
        del body[0]  # The label of the entry block.
    if not lines[0].rstrip().endswith("{") or not body or not body[-1].startswith("ret "):
        return ""
    if any(re.search(r"%\d", line) for line in body):
        return ""  # The script would have made variables of these.
    text = re.sub(r" #\[\[.*?\]\]|, ![\w.]+ !?\[\[.*?\]\]", "", "".join(f"  {line}\n" for line in body))
    text = re.sub(r"\[\[(\w+)(?::%\.\*)?\]\]", lambda variable: f"%{variable[1].lower()}", text)
    header = re.sub(_LOCAL, lambda argument: f"%{_variable_for(argument[1])}", lines[0])
    function = f"{header}\n{text}}}\n"
    is_plain = not re.search(r"\[\[|\{\{|\blabel\b|:$", text, re.MULTILINE)
    return function if is_plain and checks[0][2] == "-LABEL" and uses_only_own_values(function) else ""


def uses_only_own_values(function: str) -> bool:
    """Whether each local name is an argument, a result or a label of the function."""
    header, _, body = _without_comments(function).partition("\n")
    defined = {*re.findall(_LOCAL, header), *re.findall(r"^\s*%?([-\w.$]+)(?: +=|:)", body, re.MULTILINE)}
    return defined.issuperset(re.findall(_LOCAL, body))


def _variable_for(name: str) -> str:
    """What the script calls a value, in lower case."""
    return f"tmp{name}" if name.isdigit() else re.sub(r"[-.]", "_", name).lower()


def _without_comments(text: str) -> str:
    return re.sub(r'"[^"\n]*"|;.*', "", text)
