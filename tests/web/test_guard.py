"""Every request here goes to the app in this process; the names are only header values."""

import pytest
from fastapi.testclient import TestClient


@pytest.fixture(scope="module")
def client(app):
    return TestClient(app(), base_url="http://localhost:8000")


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:8000", "[::1]:8000", "[::1]"])
def test_this_machine_s_names_are_served(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["site.test", "localhost.site.test:8000", "127.0.0.1.site.test", "a@localhost", ""])
def test_other_names_are_refused(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 403


def test_a_server_open_to_the_network_takes_any_name_but_no_cross_site_post(app, two_panels):
    client = TestClient(app(hosts=None), base_url="http://laptop.test:8000")
    for origin, status in (("http://laptop.test:8000", 200), ("http://site.test", 403)):
        assert client.post("/api/picture", content=two_panels, headers={"Origin": origin}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Origin": "https://proxy.test", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost:8888"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_the_page_and_scripts_may_post(client, two_panels, headers, status):
    assert client.post("/api/recommend", content=two_panels, headers=headers).status_code == status


def test_a_link_from_another_site_opens_the_page(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs", "/static/icon.svg", "/api/settings", "/missing"])
def test_every_response_allows_only_this_server(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert {value for name, value in policy.items() if name.endswith("-src")} == {"'none'", "'self'"}
    assert headers["x-content-type-options"] == "nosniff"
