"""Writing a task as a bundle, for its organizers. `writer.write` is where it starts."""
