"""Read and combine the command-line flags of `opt` and `llc`."""

from itertools import zip_longest

Flags = tuple[str, ...]

# Each back end's own flags hold this level, and a campaign puts the others in its place.
DEFAULT_LEVEL = "-O2"
VERIFY_MACHINE_CODE = "-verify-machineinstrs"
_ABI_OPTIONS = ("mtriple", "march", "mattr", "mcpu", "target-abi", "float-abi")
_OPTION_OF_ATTRIBUTE = {'"target-cpu"': "mcpu", '"target-features"': "mattr"}


def flag_sets(*texts: str) -> tuple[Flags, ...]:
    return tuple(tuple(text.split()) for text in texts)


def option_of(flag: str) -> str:
    """The flag's name without dashes or value. All optimization levels are the one option `O`."""
    return "O" if flag.startswith("-O") else flag.lstrip("-").partition("=")[0]


def values_of(flags: Flags, option: str) -> list[str]:
    """Each value that the option is given, whether after `=` or as the next word."""
    values = []
    for flag, following in zip_longest(flags, flags[1:], fillvalue=""):
        if flag.startswith("-") and option_of(flag) == option:
            values.append(flag.partition("=")[2] if "=" in flag else following)
    return values


def enabled_features(flags: Flags) -> set[str]:
    listed = (feature for value in values_of(flags, "mattr") for feature in value.split(","))
    return {feature.lstrip("+").lower() for feature in listed if feature and not feature.startswith("-")}


def cpu_attributes(attributes: tuple[str, ...]) -> tuple[str, ...]:
    """The attributes with which a function names its own CPU and features."""
    return tuple(word for word in attributes if word.partition("=")[0] in _OPTION_OF_ATTRIBUTE)


def cpu_flags(attributes: tuple[str, ...]) -> Flags:
    """The flags that ask for the same CPU and features as a function's attributes."""
    pairs = (word.split("=", 1) for word in cpu_attributes(attributes))
    return tuple(f"-{_OPTION_OF_ATTRIBUTE[name]}=" + value.strip('"') for name, value in pairs)


def without(flags: Flags, *unwanted: str) -> Flags:
    return tuple(flag for flag in flags if flag not in unwanted)


def with_option_as_in(flags: Flags, others: Flags, option: str) -> Flags:
    """The flags with the value that the others give the option, or with none."""
    return (*without(flags, *_of_options(flags, (option,))), *_of_options(others, (option,)))


def overridden(flags: Flags, further: Flags) -> Flags:
    """Both sets of flags. Only -mattr may be given twice, so for any other option the further one counts."""
    replaced = {option_of(flag) for flag in further} - {"mattr"}
    return (*(flag for flag in flags if option_of(flag) not in replaced), *further)


def abi_flags(flags: Flags) -> Flags:
    """The flags that choose the machine and its ABI. Others, such as -tailcallopt, can change calls too."""
    return _of_options(flags, _ABI_OPTIONS)


def flags_at_level(flags: Flags, level: str) -> Flags:
    """The flags with another level and the usual instruction selector. All others may change the ABI, and stay."""
    selectors = (option_of(flag) for flag in flags if flag.startswith("-") and "isel" in option_of(flag))
    return (*without(flags, *_of_options(flags, ("O", *selectors))), level)


def caller_flags(flags: Flags) -> Flags:
    """The flags for code that calls a function, or is called by it, and is not under test itself."""
    return flags_at_level(without(flags, VERIFY_MACHINE_CODE), "-O1")


def level_flags(flags: Flags) -> Flags:
    return tuple(flag for flag in flags if option_of(flag) == "O")


def architecture_flags(flags: Flags) -> Flags:
    """The flags that choose the architecture, without its optional features."""
    return _of_options(flags, ("mtriple", "march"))


def architecture_in(flags: Flags) -> str:
    """The architecture that the flags name, if any. -march overrides the triple's."""
    named = values_of(flags, "march") or [triple.partition("-")[0] for triple in values_of(flags, "mtriple")]
    return named[-1] if named else ""


def _of_options(flags: Flags, options: tuple[str, ...]) -> Flags:
    kept, follows_option = [], False
    for flag in flags:
        is_option = option_of(flag) in options
        # An option's value may be the next word.
        if is_option or (follows_option and not flag.startswith("-")):
            kept.append(flag)
        follows_option = is_option
    return tuple(kept)
