"""What ``undiagram parse`` needs for many files: names, records of finished work, workers and a cluster."""
