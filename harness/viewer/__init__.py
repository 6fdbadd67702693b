"""The board and the match screen, which the report's replay shares with the pages in `web`."""
