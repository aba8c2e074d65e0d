"""Reads BPMN and other diagrams with swim lanes."""
