"""Files of per-segment scores that were made elsewhere."""
