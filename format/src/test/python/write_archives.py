"""Writes the archives of ArchiveFormatTest into the directory given as the first argument."""

import gzip
import io
import os
import sys
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

Entries = dict[str, bytes]

DIRECTORY = Path(sys.argv[1])
RECORDS: Entries = {"a.json": b'{"id":1}\n{"id":2}\n', "sub/b.json": b'{"id":3,"name":"c"}\n'}


class UnseekableBuffer(io.BytesIO):
    """Makes zipfile store each size after the entry's data, as streaming writers do."""

    def seek(self, offset: int, whence: int = 0) -> int:
        raise OSError("not seekable")


def create_zip(
    entries: Entries, method: int = zipfile.ZIP_DEFLATED, buffer: io.BytesIO | None = None
) -> bytes:
    buffer = buffer or io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as archive:
        for name, content in entries.items():
            with archive.open(name, "w", force_zip64=name.startswith("sub/")) as entry:
                entry.write(content)
    return buffer.getvalue()


def create_tar(entries: Entries, compression: str = "", link: str = "") -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in entries.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            header.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            archive.addfile(header, io.BytesIO(content))
        if link:
            header = tarfile.TarInfo("link.json")
            header.type, header.linkname = tarfile.SYMTYPE, link
            archive.addfile(header)
    return buffer.getvalue()


def write_file(name: str, content: bytes) -> None:
    (DIRECTORY / name).write_bytes(content)


def write_containers() -> None:
    write_file("deflated.zip", create_zip(RECORDS))
    write_file("UPPER.ZIP", create_zip(RECORDS, zipfile.ZIP_BZIP2))
    write_file("streamed.zip", create_zip(RECORDS, zipfile.ZIP_STORED, UnseekableBuffer()))
    dotted = {"./": b""} | {f"./{name}": content for name, content in RECORDS.items()}
    write_file("plain.tar", create_tar(dotted))
    write_file("decompressed.tar.gz", create_tar(RECORDS))
    write_file("compressed.tar", create_tar(RECORDS, "gz"))
    write_file("a.tgz", create_tar(RECORDS, "gz"))
    for compression in ("gz", "bz2", "xz"):
        write_file(f"a.tar.{compression}", create_tar(RECORDS, compression))
    write_file("a.tar.zst", pa.compress(create_tar(RECORDS), "zstd", asbytes=True))


def write_names() -> None:
    artifacts = ["__MACOSX/._a.json", "._a.json", ".DS_Store", "sub/Thumbs.db", "_SUCCESS"]
    hidden = dict.fromkeys(artifacts, b"\x00\x05\x16\x07") | {"sub/": b"", "empty.json": b""}
    write_file("macos.zip", create_zip(hidden | RECORDS))
    outside = {"../escaped.json": b'{"id":1}', f"{'é' * 120}/long.json": b'{"id":2}'}
    write_file("names.tar", create_tar(outside, link=str(DIRECTORY / "linked.json")))
    write_file("linked.json", b'{"id":99}')
    inner = create_tar(
        {"c.json.gz": gzip.compress(b'{"id":4}'), "d.zip": create_zip(RECORDS)}, "gz"
    )
    nested = create_zip({"inner.tgz": inner, "README.txt": b"Exported nightly."})
    write_file("nested.zip", nested)
    write_file("too-deep.zip", create_zip({"nested.zip": nested}))


def write_formats() -> None:
    table = pa.table({"id": [7]})
    parquet, orc, large = io.BytesIO(), io.BytesIO(), io.BytesIO()
    pyarrow.parquet.write_table(table, parquet)
    pyarrow.orc.write_table(table, orc)
    pyarrow.parquet.write_table(pa.table({"id": [7], "blob": [os.urandom(9 << 20)]}), large)
    contents = {
        "csv": b"id\n7\n",
        "xml": b"<row><id>7</id></row>",
        "text": b"7\n",
        "parquet": parquet.getvalue(),
        "orc": orc.getvalue(),
        "large-parquet": large.getvalue(),
        "large-xml": b" " * (9 << 20) + b"<row><id>7</id></row>",
    }
    for name, content in contents.items():
        write_file(f"{name}.zip", create_zip({"1": content, "2": content}))
        write_file(f"{name}.tar", create_tar({"1": content, "2": content}))


def write_invalid_archives() -> None:
    stored = create_zip(RECORDS, zipfile.ZIP_STORED)
    write_file("flipped.zip", stored.replace(b'"id":1', b'"id":9'))
    encrypted = bytearray(stored)
    encrypted[stored.index(b"PK\x01\x02") + 8] |= 1
    write_file("encrypted.zip", encrypted)
    write_file("damaged-directory.zip", b"XX\x01\x02".join(stored.rsplit(b"PK\x01\x02", 1)))
    outer = create_zip({"inner.zip": stored, "last.json": b"{}"}, zipfile.ZIP_STORED)
    write_file("truncated-outer.zip", outer[:-30])
    write_file("concatenated.tgz", create_tar(RECORDS, "gz") * 2)
    write_file("renamed-entry.tar", create_tar(RECORDS).replace(b"sub/b", b".ub/b"))
    write_file("long-name.tgz", create_tar({"a" * (2 << 20): b"{}"}, "gz"))
    padding = gzip.compress(b" " * (1 << 20)) * 257
    write_file("expanding-entry.zip", create_zip({"a.json.gz": padding}))
    header = tarfile.TarInfo(".hidden")
    header.size = 257 << 20
    write_file("expanding.tgz", gzip.compress(header.tobuf()) + padding)
    write_file("many.zip", create_zip({f"{index}/": b"" for index in range(25_000)}))


write_containers()
write_names()
write_formats()
write_invalid_archives()
