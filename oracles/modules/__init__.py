"""Try a module as it is written, for crashes, hangs and invalid output. None of this needs our parser."""
