"""Has cryo write a chain to Parquet. Arguments: node URL, last block, blocks to a file, datasets."""

import signal
import sys
from pathlib import Path

import cryo

url, last_block, chunk_size, *datasets = sys.argv[1:]
Path("started").touch()
result = cryo.freeze(
    datasets,
    rpc=url,
    blocks=[f"1:{int(last_block) + 1}"],
    chunk_size=int(chunk_size),
    output_dir="parquet",
    verbose=False,
)
if result["n_errored"]:
    sys.exit(f"cryo failed: {result}")
Path("finished").touch()
# The benchmark can only read the CPU time of a living process.
signal.pause()
