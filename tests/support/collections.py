"""Points a workspace at the sandbox's OAI-PMH repository, and reads what came of it."""


def collect(workspace, oai, name="repo", **settings):
    table = {"kind": "oai-pmh", "base_url": oai.url, "requests_per_second": 100_000, "every_days": 0}
    workspace.configure(collections={name: table | settings})


def daily(workspace, status=0):
    result = workspace.run("daily")
    assert result.exit_code == status, result.stderr
    return result.stderr


def coverage(workspace, name="repo"):
    [row] = workspace.query("select held, listed, status from coverage where scope = ?", name)
    return row


def gone(workspace):
    return dict(workspace.query("select record_id, title from collection_records where status = 'gone'"))
