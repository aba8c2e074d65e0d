"""Text that the recogniser was not made for: handwriting, and scripts whose letters it lacks."""
