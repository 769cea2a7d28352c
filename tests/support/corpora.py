"""Inputs for the program, made without its help."""
import functools
import io
import json
import random
import struct
import tarfile
import zipfile
import zlib

CLASSIC = '{"root":[1,2,3,4,5,6,7,8,9,10,11],"n":11,"x":3}\n'
HEADER = ("file,case_no,id,n,x,left_size,right_size,parent_size,best_region,best_move,"
          "blue_score,red_score,blue_wins,expected,status,message\n")
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def random_array(luck, n):
    """A level-order array with the labels 1 to n."""
    labels = luck.sample(range(1, n + 1), n)
    array, free = [labels.pop()], 2
    while labels:
        is_missing = free > 1 and luck.random() < 0.4
        array.append(None if is_missing else labels.pop())
        free += -1 if is_missing else 1
    return array


@functools.lru_cache(maxsize=None)
def json_lines(count, seed=1):
    """Good records, as bytes. Beyond a thousand they repeat."""
    luck = random.Random(seed)
    lines = []
    for number in range(min(count, 1000)):
        n = luck.randrange(1, 40)
        record = {"id": f"{seed}/{number}", "root": random_array(luck, n), "x": luck.randint(1, n)}
        lines.append(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    return b"".join(lines[number % len(lines)] for number in range(count))


def gzipped(data):
    packer = zlib.compressobj(1, wbits=31)
    return packer.compress(data) + packer.flush()


def bgzipped(data, piece=0xFF00):
    blocks = []
    for start in range(0, len(data), piece):
        rest = gzipped(data[start:start + piece])[10:]
        blocks.append(BGZF_END[:16] + struct.pack("<H", len(rest) + 17) + rest)
    return b"".join(blocks) + BGZF_END


def bgzf_blocks(data):
    """Splits a file by the sizes that its blocks state."""
    blocks, start = [], 0
    while start < len(data):
        if data[start:start + 4] != BGZF_END[:4] or data[start + 10:start + 16] != BGZF_END[10:16]:
            raise ValueError(f"no BGZF block at byte {start}")
        blocks.append(data[start:start + struct.unpack_from("<H", data, start + 16)[0] + 1])
        start += len(blocks[-1])
    return blocks


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return stream.getvalue()
