"""Keep workers busy with batches, and turn what fails into findings."""
