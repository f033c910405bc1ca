"""What raters do: they follow a link, ask for work, and answer. `organizing.rounds` runs rounds."""
