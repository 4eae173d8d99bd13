"""The `fuzz` command. A subcommand imports NumPy, Z3 and rich only when it runs, so that `--help` starts at once."""

from fuzz.commands import check, compare, fold, generate, llvm, reach, review, run, seeds, verify
from triage.commands.options import application

app = application("Find miscompiles, crashes and missed folds in LLVM. `triage` shows what was found.")
app.command()(run.run)
app.command()(review.review)
app.command()(reach.reach)
app.command()(generate.generate)
app.command()(fold.fold)
app.command()(verify.verify)
app.command()(check.check)
app.command()(compare.compare)
app.add_typer(seeds.app, name="seeds")
app.add_typer(llvm.app, name="llvm")
