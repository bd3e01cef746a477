"""Workers on Dask, Slurm and HTCondor."""
