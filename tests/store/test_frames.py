"""The bytes of a pack's frame."""

import io
import struct

import pytest
import zstandard

from gleanery.store.cache import frames
from gleanery.store.cache.envelope import DamagedError

LINES = [b'{"number":%d}\n' % number for number in range(20_000)]


@pytest.mark.parametrize("level", [3, None])
def test_a_frame_gives_its_first_lines_and_plain_zstd_gives_them_all(level):
    frame = frames.make_frame(b"".join(LINES), level)

    for count in (1, 15_000, 30_000):
        assert frames.read_lines(io.BytesIO(frame), 0, count) == LINES[:count]
    plain = zstandard.ZstdDecompressor().stream_reader(frame, read_across_frames=True)
    assert plain.read() == b"".join(LINES)


def test_a_frame_that_holds_more_than_it_states_is_damaged(monkeypatch):
    data = bytearray(zstandard.compress(b"x" * 2**24))
    at = data.index(struct.pack("<I", 2**24))
    data[at : at + 4] = struct.pack("<I", 2**20)
    monkeypatch.setattr(frames, "_checked_data", lambda *_: bytes(data))

    with pytest.raises(DamagedError):
        frames.read_lines(io.BytesIO(), 0, 1)
