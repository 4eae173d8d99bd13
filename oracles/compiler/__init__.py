"""Give functions to a target's `opt` or `llc`, and read what comes back."""
