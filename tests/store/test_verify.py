"""Damage is found and named, costs little, and is repaired by the next daily run."""

import pytest

from gleanery.store.cache import frames
from gleanery.store.cache.envelope import DamagedError
from gleanery.store.cache.working import WorkingTier
from tests.support.packs import (
    archive_in_small_frames,
    assert_search_is_in_step,
    delete_state,
    fetched,
    flip,
    lines_of,
    packs,
    succeed,
)


@pytest.fixture
def journal(harvest):
    return harvest(works=6)


@pytest.fixture
def pack(workspace, journal):
    archive_in_small_frames(workspace)
    return packs(workspace.path)[0]


def frames_of(pack):
    """For each frame's offset, its works."""
    data, offsets = pack.read_bytes(), [offset for offset, _ in frames.scan_frames(pack)]
    return {
        start: [line for line in lines_of(data[start:end]) if line["key"].startswith(("10.", "W"))]
        for start, end in zip(offsets, [*offsets[1:], None], strict=True)
    }


def assert_daily_repairs(workspace, sandbox, before, lost):
    sandbox.clear_logs()
    succeed(workspace, "daily")
    assert len(fetched(sandbox)) == lost
    assert workspace.dump() == before
    assert_search_is_in_step(workspace)
    succeed(workspace, "verify")
    delete_state(workspace)
    succeed(workspace, "verify")


# Each gives the frames that it harms.
HARMS = {
    "first byte": lambda pack, at: flip(pack, 0) or at[:1],
    "header": lambda pack, at: flip(pack, at[1] + 13) or at[1:2],
    "data": lambda pack, at: flip(pack, at[2] + 200, 1) or at[2:3],
    "last byte": lambda pack, at: flip(pack, -1) or at[-1:],
    "cut in a frame": lambda pack, at: pack.write_bytes(pack.read_bytes()[: at[1] + 99]) and at[1:],
    "cut between frames": lambda pack, at: pack.write_bytes(pack.read_bytes()[: at[2]]) and at[2:],
    "missing": lambda pack, at: pack.unlink() or at,
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_pack_is_named_and_costs_only_those_frames(workspace, sandbox, pack, harm):
    before, held = workspace.dump(), frames_of(pack)
    harmed = HARMS[harm](pack, list(held))

    result = workspace.run("verify")

    assert result.exit_code == 3
    assert [at for at in held if f"{pack.name}, frame at byte {at}:" in result.stderr] == harmed
    lost = [line["key"] for at in harmed for line in held[at]]
    assert all(key in result.stderr for key in lost)
    assert_daily_repairs(workspace, sandbox, before, len(lost))


@pytest.mark.parametrize("harm", ["data", "missing"])
def test_damage_is_found_after_deleting_state_too(workspace, sandbox, pack, harm):
    before, held = workspace.dump(), frames_of(pack)
    harmed = HARMS[harm](pack, list(held))
    delete_state(workspace)

    result = workspace.run("verify")

    assert result.exit_code == 3 and pack.name in result.stderr
    assert_daily_repairs(workspace, sandbox, before, sum(len(held[at]) for at in harmed))


def test_a_lost_openalex_record_is_asked_for_once(workspace, sandbox, pack):
    flip(pack, -1)
    workspace.run("verify")
    sandbox.clear_logs()

    succeed(workspace, "daily")

    assert len(fetched(sandbox)) == 1


def test_every_byte_of_a_pack_is_under_a_checksum(tmp_path):
    frame, pack = frames.make_frame(b"{}\n"), tmp_path / "pack"
    for position in range(len(frame)):
        pack.write_bytes(frame * 3)
        flip(pack, len(frame) + position, 1)
        assert [isinstance(content, bytes) for _, content in frames.scan_frames(pack)] == [True, False, True]


def test_an_older_version_that_is_lost_is_named(workspace, sandbox, journal, pack):
    doi = frames_of(pack)[0][0]["key"]
    sandbox.crossref.change(doi, title=["Revised"])
    succeed(workspace, "daily")
    before, others = workspace.dump(), len(frames_of(pack)[0]) - 1
    flip(pack, 100)

    assert f"older versions {doi} as of" in workspace.run("verify").stderr
    assert_daily_repairs(workspace, sandbox, before, others)


def test_a_damaged_index_is_made_again(workspace, pack):
    [index] = workspace.path.rglob("*.index")
    content = index.read_bytes()
    for position in (0, 200, -1):
        flip(index, position)

        result = workspace.run("verify")

        assert result.exit_code == 3 and f"{pack.name}: its index" in result.stderr
        assert index.read_bytes() == content
    succeed(workspace, "verify")


@pytest.mark.parametrize("finder", ["verify", "archive"])
def test_a_damaged_working_file_is_named_and_fetched_again(workspace, sandbox, journal, finder):
    before = workspace.dump()
    [path] = [path for path, answer in workspace.cached().items() if answer.key == journal.dois[0]]
    flip(path, 300)

    result = workspace.run(finder)

    assert result.exit_code == 3 and path.name in result.stderr and journal.dois[0] in result.stderr
    assert_daily_repairs(workspace, sandbox, before, 1)


def test_a_working_file_is_not_believed_without_its_checksum(workspace, journal):
    path = next(iter(workspace.cached()))
    content = path.read_bytes()
    for changed in (content[:-4], content[:4] + bytes([content[4] ^ 4]) + content[5:]):
        path.write_bytes(changed)
        with pytest.raises(DamagedError):
            WorkingTier(path.parents[1]).read(path)


@pytest.mark.parametrize("harm", ["data", "missing"])
def test_a_restored_pack_counts_again(workspace, sandbox, pack, harm):
    before, backup = workspace.dump(), pack.read_bytes()
    HARMS[harm](pack, list(frames_of(pack)))
    assert workspace.run("verify").exit_code == 3
    pack.write_bytes(backup)

    result = workspace.run("verify")

    assert "is whole again" in result.stderr and "queued" not in result.stderr
    assert_daily_repairs(workspace, sandbox, before, 0)


def test_a_row_deleted_from_the_corpus_is_found(workspace, journal):
    workspace.query("DELETE FROM load_publications WHERE doi = ?", journal.dois[0])

    result = workspace.run("verify")

    assert result.exit_code == 3 and f"lacks 2 cached records, such as {journal.dois[0]}" in result.stderr
    succeed(workspace, "rebuild")
    succeed(workspace, "verify")
