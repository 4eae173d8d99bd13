"""Judge a function that we do not model, by building it in several ways and running each on the same inputs."""
