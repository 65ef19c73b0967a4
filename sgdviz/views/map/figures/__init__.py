"""The figures of the Map view: the final cost of each setting, and the work to reach a target."""
