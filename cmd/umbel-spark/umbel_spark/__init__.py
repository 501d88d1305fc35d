"""Build a partitioned Umbel filter on Spark.

This package only moves bytes: from the input files to the umbel binary, between its
processes, and from them to the output directory. The binary does all the hashing,
routing, sizing and bit work, so the result is that of `umbel build --parts`.

    cli       flags and exit status
    job       the stages
    inputs    listing the input, and dividing it among tasks
    text      text and CSV files to frames
    parquet   Parquet columns to frames
    process   frames, and a running umbel
    output    frames to files
"""


class JobError(Exception):
    """A fault that the user can act on, with a message that says it all."""
