"""What a site's operator does: the first start, imports, backups and restores."""
