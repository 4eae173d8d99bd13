"""Memory for the inputs that run and for the proofs."""
