"""Background work. The row in the database is the truth; a message only says "look now"."""
