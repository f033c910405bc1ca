"""Excel workbooks, read with calamine."""
