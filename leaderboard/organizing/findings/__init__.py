"""A campaign's official rankings, frozen, and the download that lets anyone check them."""
