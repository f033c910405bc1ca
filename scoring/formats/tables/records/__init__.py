"""Tables that are records with named fields: JSON Lines, JSON and Parquet."""
