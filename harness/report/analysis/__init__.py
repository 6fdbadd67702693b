"""What a run's data says, as numbers. Wording, formatting and drawing belong to `topics`."""
