"""Evaluate and compare thousands of straight-line functions at once, on concrete inputs."""
