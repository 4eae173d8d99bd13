"""What IR means, written once over an algebra with a NumPy form and a Z3 form."""
