"""Turns a photo or a scan into what the detector expects: level and upright, with dark ink on white."""
