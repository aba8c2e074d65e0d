"""Makes a sketch presentable: a graph to the same graph with even, aligned boxes and clean lines."""
