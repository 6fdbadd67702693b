"""Games that leave plyground as a table, and games that come in from other programs."""
