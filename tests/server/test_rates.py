import pytest
from starlette.requests import Request

from reticent.server.problems import Problem
from reticent.server.rates import Rate, client_of


def test_a_client_may_call_again_after_the_wait_and_others_at_once():
    now = [0.0]
    rate = Rate(1, clock=lambda: now[0])
    rate.spend("first")
    with pytest.raises(Problem) as refusal:
        rate.spend("first")
    assert refusal.value.headers == {"Retry-After": "60"}
    rate.spend("second")
    now[0] = 60.0
    rate.spend("first")


def test_an_ipv6_network_is_one_client():
    def client(host):
        return client_of(Request({"type": "http", "client": (host, 1)}))

    assert client("2001:db8::1") == client("2001:db8::2") != client("2001:db8:0:1::1")
    assert client("::ffff:192.0.2.1") == client("192.0.2.1")
