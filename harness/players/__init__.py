"""The three kinds of player behind one face: the built-in search, UCI engines and users' Python classes."""
