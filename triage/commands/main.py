"""Where the `triage` process begins."""

from triage.commands.entry import run_as_process


def main() -> None:
    run_as_process("triage.commands.app")
