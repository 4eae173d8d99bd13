"""A review as plain text and as Markdown. Both are short, and the JSON has the rest."""

import re
import textwrap
from collections.abc import Iterator

from fuzz.review.result import Review
from triage.finding import Finding
from triage.output import sections, shell
from triage.output.terminal import plural, printable

# This many findings are shown whole, and the others by their titles. Any list is cut after so many lines.
_SHOWN_WHOLE, _LONGEST_LIST = 3, 10
_NAME_WIDTH = 11


def as_text(review: Review, tests_files: list[str]) -> str:
    return printable("\n".join(_text_lines(review, tests_files)))


def _text_lines(review: Review, tests_files: list[str]) -> Iterator[str]:
    yield f"{review.headline}.\n"
    for finding in review.caused[:_SHOWN_WHOLE]:
        yield f"{_title(finding)}\n{textwrap.indent(reproducer(finding), '  ')}\n"
    if others := review.caused[_SHOWN_WHOLE:]:
        yield "\n".join(_cut([_title(finding) for finding in others])) + "\n"
    yield from _rows(review)
    if review.missing_tests:
        where = f"in {', '.join(tests_files)}" if tests_files else "which --tests-out writes"
        yield f"{'tests':<{_NAME_WIDTH}}{len(review.missing_tests)} missing, {where}"


def as_markdown(review: Review, tests_file: str) -> str:
    """Whatever comes from the patch or from LLVM stands in a code block, where it is only text."""
    parts = [f"### foldfuzz: {review.headline}"]
    parts += (_fenced(f"; {_title(each)}\n{reproducer(each)}", "llvm") for each in review.caused[:_SHOWN_WHOLE])
    if others := review.caused[_SHOWN_WHOLE:]:
        parts.append(_fenced("\n".join(_cut([_title(finding) for finding in others]))))
    parts.append(_fenced("\n".join(_rows(review))))
    if count := len(review.missing_tests):
        listing = _fenced("\n".join(_cut(tests_file.splitlines(), 20 * _LONGEST_LIST)), "llvm")
        parts.append(f"<details><summary>{count} missing {plural(count, 'test')}</summary>\n\n{listing}\n\n</details>")
    return printable("\n\n".join(parts)) + "\n"


def _title(finding: Finding) -> str:
    return finding.title if finding.id else f"{finding.title} (not reduced)"


def reproducer(finding: Finding) -> str:
    """The case as a file, with its command and what is wrong as comments."""
    problem = sections.values(finding) if finding.input is not None else [("problem", finding.detail)]
    rows = [("run", shell.pipeline(shell.stages(finding))), *problem]
    comments = "".join(f"\n; {name + ':':<9}{' '.join(value.split())}" for name, value in rows)
    body = "\n".join(_cut([line for line in finding.ir.splitlines() if line], sections.LISTING_LINES))
    return body + comments


def _rows(review: Review) -> list[str]:
    rows = [*review.search(), *(("not tested", reason) for reason in _cut(review.not_tested))]
    return [f"{name:<{_NAME_WIDTH}}{' '.join(text.split())}" for name, text in rows]


def _cut(lines: list[str], most: int = _LONGEST_LIST) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"... and {len(lines) - most:,} more"]


def _fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
