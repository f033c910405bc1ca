"""What the settings name, and small tools that know nothing of the site's data."""
