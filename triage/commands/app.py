"""The `triage` command. A subcommand imports NumPy, Z3 and rich only when it runs, so that `list` starts at once."""

from triage.commands import bisect, export, list_findings, mark, report, repro, runs, show
from triage.commands.options import application

app = application("Read, reproduce, bisect and report what `fuzz run` found.")
app.command("list")(list_findings.list_findings)
app.command()(show.show)
app.command()(repro.repro)
app.command()(bisect.bisect)
app.command()(export.export)
app.command()(mark.mark)
app.command("runs")(runs.list_runs)
app.command()(report.report)
