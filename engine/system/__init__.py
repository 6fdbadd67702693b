"""What the engine and the harness need of the operating system and of Python: clocks, locks, folders and imports."""
