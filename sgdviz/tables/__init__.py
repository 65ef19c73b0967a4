"""Users' tables: open one, choose its columns, read them.

The slow steps are generators that yield their progress, from 0 to 1, and return their result.
"""
