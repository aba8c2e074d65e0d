"""The MCP server. It only reads, and keeps nothing between calls."""
