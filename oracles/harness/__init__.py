"""Link compiled functions to callers, and work out what their runs must give."""
