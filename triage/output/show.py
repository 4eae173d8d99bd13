"""`triage show`: one finding, highlighted on a terminal."""

from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from triage.finding import Finding
from triage.output import sections
from triage.output.terminal import printable


def show(finding: Finding) -> None:
    console = Console(soft_wrap=True)

    def pairs(rows: list[tuple[str, str]]) -> None:
        for name, value in rows:
            console.print(Text.assemble((f"  {name:<9}", "dim"), printable(value)))

    def code(heading: str, language: str, text: str) -> None:
        console.print(Text(f"\n{heading}", "bold"))
        indented = "\n".join(f"  {line}".rstrip() for line in printable(text).expandtabs(8).strip("\n").splitlines())
        highlighted = Syntax("", language, theme="ansi_dark").highlight(indented)
        highlighted.rstrip()
        console.print(highlighted)

    console.print(Text(printable(f"{finding.id}: {finding.title}"), "bold"))
    pairs(sections.facts(finding))
    code("case.ll", "llvm", finding.ir)
    code("Command", "bash", finding.command)
    for heading, language, text in sections.listings(finding):
        lines = text.splitlines()
        code(heading, language, "\n".join(lines[: sections.LISTING_LINES]))
        if len(lines) > sections.LISTING_LINES:
            console.print(Text(f"  ... of {len(lines):,} lines; `triage export` writes them all", "dim"))
    console.print()
    pairs(sections.result_rows(finding))
