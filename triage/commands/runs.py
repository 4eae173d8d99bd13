"""`triage runs`."""

from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, JsonOption, table_width, user_errors
from triage.output import tables, terminal
from triage.store import runs
from triage.store.database import opened


def list_runs(as_json: JsonOption = False, db: DatabaseOption = DEFAULT_DATABASE) -> None:
    """List the campaigns."""
    with user_errors(), opened(db) as database:
        listed = runs.listed(database)
    if as_json:
        terminal.print_json(listed)
    else:
        print("\n".join(tables.run_lines(listed, table_width())) if listed else "No runs.")
