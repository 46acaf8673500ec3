"""The practice site behind TLS, with a certificate that only a named bundle vouches for."""

import ssl

import pytest

from scrape_yp.practice.site import PracticeSite
from scrape_yp.resilience import NetworkError
from tests.harness import PLUMBERS, closed_port

VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")


@pytest.fixture(autouse=True)
def no_bundle(monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def secure_url(site, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    secure = PracticeSite(site.directory)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with secure:
        yield secure.url.replace("http:", "https:")


@pytest.mark.parametrize("variable", VARIABLES)
def test_a_bundle_in_the_environment_is_trusted_and_a_proxy_there_is_not_used(
    visit, secure_url, certificate, monkeypatch, variable
):
    with pytest.raises(NetworkError, match="certificate"):
        visit(base_url=secure_url).page()
    monkeypatch.setenv(variable, str(certificate))
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{closed_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert len(visit(base_url=secure_url).page().listings) == 30


def test_a_variable_that_names_no_file_is_passed_over(visit, secure_url, certificate, monkeypatch):
    for variable, value in zip(VARIABLES, ("missing.pem", ".", str(certificate)), strict=True):
        monkeypatch.setenv(variable, value)
    assert len(visit(base_url=secure_url).page().listings) == 30


@pytest.mark.parametrize(
    ("variable", "command"), [*zip(VARIABLES, ["crawl", "check", "crawl"], strict=True)]
)
def test_nothing_is_asked_with_a_bundle_that_cannot_be_used(
    program, certificate, variable, command
):
    program.env[variable] = str(certificate.with_suffix(".key"))
    assert f"{variable} names {certificate.parent}" in program.run(command, *PLUMBERS, expect=2).err
    assert program.site.requests == []
