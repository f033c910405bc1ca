"""What every reader shares: the data types, the limits, names and the wording of messages."""
