"""The Windows version of sgdviz on a Debian machine, under Wine. It uses only Python's own library."""
