"""See which blocks of a stock `opt` or `llc` ran. Coverage steers and explains, and never decides a verdict."""
