"""Typed formulas in w and b. They are data: parsed into a tree, and never run as code."""
