"""Files and images to pixels."""
