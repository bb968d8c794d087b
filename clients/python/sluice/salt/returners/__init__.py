"""Salt's returners."""
