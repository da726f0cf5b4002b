"""Compresses DIRECTORY/content with each library and tool, into files in the same directory.

A name starts with "signed" if the format has a signature, and so needs no extension.
"""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zlib
from pathlib import Path

import lz4.frame
import pyarrow
import snappy
import zstandard


def run_tool(content: bytes, *command: str) -> bytes:
    return subprocess.run(command, input=content, stdout=subprocess.PIPE, check=True).stdout


def compress_framed_snappy(content: bytes) -> bytes:
    output = io.BytesIO()
    snappy.stream_compress(io.BytesIO(content), output)
    return output.getvalue()


def compress_content(content: bytes) -> dict[str, bytes]:
    tools = Path(sys.executable).parent
    return {
        "signed-tool.gz": run_tool(content, "gzip"),
        "signed-tool.bz2": run_tool(content, str(tools / "bzip2")),
        "signed-tool.lz4": run_tool(content, str(tools / "lz4"), "-c"),
        "signed-tool-linked.lz4": run_tool(content, str(tools / "lz4"), "-c", "-B4", "-BD", "-BX"),
        "signed-tool.xz": run_tool(content, str(tools / "xz")),
        "signed-tool.lzma": run_tool(content, str(tools / "xz"), "--format=lzma"),
        "signed-tool.zst": run_tool(content, str(tools / "zstd")),
        "signed-python.GZ": gzip.compress(content),
        "signed-python.bz2": bz2.compress(content, 1),
        "signed-python.deflate": zlib.compress(content),
        "signed-python-level-2.deflate": zlib.compress(content, 2),
        "signed-python.lz4": lz4.frame.compress(content),
        "signed-python.snappy": compress_framed_snappy(content),
        "signed-python.xz": lzma.compress(content),
        "signed-python.zstd": zstandard.compress(content),
        "signed-pyarrow.lz4": pyarrow.compress(content, "lz4", asbytes=True),
        "signed-twice.gz": gzip.compress(gzip.compress(content)),
        "raw-python.deflate": zlib.compress(content, wbits=-15),
        "raw-python.snappy": snappy.compress(content),
        "raw-pyarrow.snappy": pyarrow.compress(content, "snappy", asbytes=True),
        "unsupported.br": pyarrow.compress(content, "brotli", asbytes=True),
        "unsupported-legacy.lz4": run_tool(content, str(tools / "lz4"), "-c", "-l"),
    }


def main() -> None:
    for directory in map(Path, sys.argv[1:]):
        for name, compressed in compress_content((directory / "content").read_bytes()).items():
            (directory / name).write_bytes(compressed)


if __name__ == "__main__":
    main()
