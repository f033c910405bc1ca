"""Tables and records: their readers, and the choice of their columns."""
