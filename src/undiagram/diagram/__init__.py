"""The parse graph and its plain view. Imports nothing else of ours."""
