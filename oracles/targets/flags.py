"""Read and combine the command-line flags of `opt` and `llc`."""

Flags = tuple[str, ...]

# Each back end's own flags hold this level, and a campaign puts the others in its place.
DEFAULT_LEVEL = "-O2"
VERIFY_MACHINE_CODE = "-verify-machineinstrs"
_ABI_OPTIONS = ("mtriple", "march", "mattr", "mcpu", "target-abi", "float-abi")


def flag_sets(*texts: str) -> tuple[Flags, ...]:
    return tuple(tuple(text.split()) for text in texts)


def option_of(flag: str) -> str:
    """The flag's name without dashes or value. All optimization levels are the one option `O`."""
    return "O" if flag.startswith("-O") else flag.lstrip("-").partition("=")[0]


def without(flags: Flags, *unwanted: str) -> Flags:
    return tuple(flag for flag in flags if flag not in unwanted)


def abi_flags(flags: Flags) -> Flags:
    """The flags that two objects must share in order to call each other."""
    kept, follows_abi_option = [], False
    for flag in flags:
        is_abi_option = option_of(flag) in _ABI_OPTIONS
        # An option's value may be the next word.
        if is_abi_option or (follows_abi_option and not flag.startswith("-")):
            kept.append(flag)
        follows_abi_option = is_abi_option
    return tuple(kept)
