"""From a file's bytes to its text: archives, decoding, lines, and XML as a stream."""
