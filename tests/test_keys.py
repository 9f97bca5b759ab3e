"""Keys stay off the open network and out of git."""

import httpx

from stages.remote import urls


def test_no_key_is_sent_over_plain_http(workspace, sandbox, monkeypatch):
    monkeypatch.setattr(urls, "_LOOPBACK", ())  # the sandbox now counts as another machine
    workspace.configure(collections={"view": sandbox.primo.settings()})
    for variable, setting in (("GLEANERY_VIEW_KEY", "`base_url`"), ("OPENALEX_API_KEY", "openalex.base_url")):
        workspace.write(".env", f"{variable}=a-long-secret\n")

        result = workspace.run("daily")

        assert result.exit_code != 0
        assert setting in result.stderr and "https://" in result.stderr
    assert not sandbox.primo.log and not sandbox.openalex.log


def test_init_has_git_ignore_the_keys_even_where_there_was_a_gitignore(workspace):
    path = workspace.write(".gitignore", "notes.txt")

    for _ in range(2):
        assert workspace.run("init").exit_code == 0

    assert path.read_text().split() == ["notes.txt", ".env"]


def test_a_redirect_may_lead_up_to_https_but_never_down(sandbox):
    plain = httpx.URL(sandbox.url)
    secure = plain.copy_with(scheme="https")

    assert urls.is_same_site(plain, secure) and not urls.is_same_site(secure, plain)
