"""Hands the work units of `everypath run --cluster` to Dask."""
