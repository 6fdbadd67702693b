"""A run's folder: its format, the one writer, repair after a crash, and the reader."""
