"""Tune an entrant's numbers by playing games. Start reading at `command.py`."""
