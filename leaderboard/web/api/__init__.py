"""The JSON API under /api/v1/. It applies the same rules as the pages, through the same modules."""
