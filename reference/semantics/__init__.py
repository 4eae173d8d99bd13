"""What IR means, written once over the algebra."""
