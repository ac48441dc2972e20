"""Which column plays which role, judged from names and the first rows."""
