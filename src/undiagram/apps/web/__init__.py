"""The review page and the HTTP API behind it. The server keeps nothing between requests."""
