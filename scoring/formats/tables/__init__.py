"""Tables and records: TSV, CSV, JSON Lines, TMX and the documents file."""
