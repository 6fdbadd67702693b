"""What topics are made of: tables, parts of charts, shared words, and the page that any format can be made from."""
