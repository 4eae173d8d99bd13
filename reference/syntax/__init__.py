"""IR as text: reading what any release prints, and printing what a given one accepts."""
