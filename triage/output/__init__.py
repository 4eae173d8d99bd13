"""Show findings on a terminal, as JSON or CSV, as an HTML report and as an export."""
