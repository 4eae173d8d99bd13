"""What `fuzz reach` shows of the catalogue."""
