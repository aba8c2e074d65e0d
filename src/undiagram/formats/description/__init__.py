"""The sentences of the text format, one module for each way of telling a diagram."""
