"""What a browser or an API client talks to. It parses, calls the layers below, and renders."""
