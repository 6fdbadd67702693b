"""The report's topics. Each module makes its tables, charts and sentences, and declares them at its end as `TOPIC`."""
