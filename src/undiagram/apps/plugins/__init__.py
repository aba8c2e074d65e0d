"""What other converters load through entry points. The parser is imported only when there is a picture to read."""
