"""The `sgdviz` command. The way in is `commands.main`."""
