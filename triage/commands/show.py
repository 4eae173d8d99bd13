"""`triage show`."""

from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, FindingNumber, JsonOption, user_errors
from triage.output import terminal
from triage.store import findings, listing
from triage.store.database import opened


def show(number: FindingNumber, as_json: JsonOption = False, db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """Show a finding: the reduced IR, the command, LLVM's output and what is wrong with it."""
    from triage.output.show import show as print_finding

    with user_errors(), opened(db) as database:
        (finding,) = listing.with_similar(database, [findings.get(database, number)])
    if as_json:
        terminal.print_json(finding.as_json())
    else:
        print_finding(finding)
