"""Pages. A view parses, asks `access`, calls one function and renders."""
