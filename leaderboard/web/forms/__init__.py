"""Forms parse what was typed. The rules live in the modules that the views call."""
