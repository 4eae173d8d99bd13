"""Where the `fuzz` process begins."""

from triage.commands.entry import run_as_process


def main() -> None:
    run_as_process("fuzz.commands.app")
