"""Link compiled functions to their callers, and run them."""
