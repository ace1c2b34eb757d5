import signal
import socket

import httpx2
import pytest

from plot2api_jax.cli import main
from plot2api_jax.web.listener import listen


def test_it_answers_once_it_says_ready_and_stops_quietly(serving, tiny_adapter, recommender, two_panels):
    with serving("--adapter", tiny_adapter) as (process, url), httpx2.Client(base_url=url, trust_env=False) as client:
        assert url.startswith("http://127.0.0.1:")
        assert client.post("api/recommend", content=two_panels).json()["code"] == recommender.recommend(two_panels).code
        assert [language["id"] for language in client.get("api/settings").json()["languages"]] == ["python"]
        assert client.get("", headers={"Host": "site.test"}).status_code == 403
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stdout.read(), process.stderr.read()) == (0, "", "Loading the model...\n")


def test_a_port_in_use_gets_one_line(capsys):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 1
    assert capsys.readouterr() == ("", f"error: port {port} is in use; choose another with --port\n")


@pytest.mark.parametrize(("option", "cause"), [("--port=70000", "0 to 65535"), ("--host=", "host is empty")])
def test_a_bad_address_gets_one_line(capsys, option, cause):
    assert main(["serve", "--port=0", option]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_answers_are_not_held_back_by_nagle_s_algorithm():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
