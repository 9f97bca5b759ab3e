"""Small MARC exports, written by pymarc."""

import json

import pymarc
import zstandard


def record(*fields, kind="a"):
    """Each field is (tag, text), or (tag, {code: text})."""
    made = pymarc.Record(leader=f"00000n{kind}m a2200000 a 4500")
    for tag, content in fields:
        if isinstance(content, str):
            made.add_field(pymarc.Field(tag, data=content))
        else:
            subfields = [pymarc.Subfield(*pair) for pair in content.items()]
            made.add_field(pymarc.Field(tag, pymarc.Indicators("0", "0"), subfields))
    return made.as_marc()


def bib(key, title=None, *fields):
    return record(("001", key), ("245", {"a": title or f"Title of {key}"}), *fields)


def mfhd(key, owner):
    return record(("001", key), ("004", owner), ("852", {"b": "MAIN"}), kind="x")


def bibs(*keys):
    return b"".join(map(bib, keys))


def as_xml(data):
    records = b"\n".join(map(pymarc.record_to_xml, pymarc.MARCReader(data)))
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n%b\n</collection>\n' % records


def recorded(real, name):
    with zstandard.open(real / "marc" / f"{name}.zst") as file:
        return file.read()


def catalogue(workspace, data, **settings):
    workspace.write("bibs.mrc", data)
    workspace.configure(collections={"cat": {"kind": "marc", "files": "bibs.mrc"} | settings})


def titles(workspace):
    return dict(workspace.query("select record_id, title from collection_records where status = 'present'"))


def defects(workspace, *options):
    """The report as {kind: {value: its examples}}."""
    result = workspace.run("folio", "report", "--json", *options)
    assert result.exit_code == 0, result.stderr
    sections = json.loads(result.stdout)["sections"]
    return {each["kind"]: {one["value"]: one["examples"] for one in each["values"]} for each in sections}
