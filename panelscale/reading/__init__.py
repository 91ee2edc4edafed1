"""Turns the files that a user has into parquet files that SQL reads as one table, with every row and value."""
