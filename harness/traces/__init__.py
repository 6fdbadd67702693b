"""A real search as a tree: `record` makes it, `nodes` holds it, and `frame` gives it as a table."""
