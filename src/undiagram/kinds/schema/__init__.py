"""Class and entity-relationship diagrams: boxes with rows, and lines with a marker at each end."""
