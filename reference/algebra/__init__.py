"""The bit-vector algebra in which IR's meaning is written. It runs on NumPy arrays and on Z3 terms."""
