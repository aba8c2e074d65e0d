"""Makes the models of handwriting and other scripts."""
