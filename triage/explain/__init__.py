"""Say why a finding fails and what would mend it: the wrong step, the widths, and a repair that Z3 proves."""
