import pytest

from scrape_yp.errors import InputError
from scrape_yp.settings import Host, Settings, layers
from tests.harness import ROOT


def load(*arguments):
    return layers.load(*arguments).settings()


def test_flag_beats_environment_beats_file_beats_preset_beats_default(tmp_path):
    file = tmp_path / "s.toml"
    file.write_text("rate = 1\nburst = 2\nretry_max_attempts = 7", encoding="utf-8-sig")
    environ = {"SCRAPE_YP_RATE": "2", "SCRAPE_YP_BURST": "3"}
    assert load({"rate": ".5"}, environ, str(file), "conservative") == Settings(
        rate=0.5, burst=3, retry_max_attempts=7, breaker_fail_max=3, breaker_reset_timeout=300
    )


@pytest.mark.parametrize("preset", ["conservative", "aggressive"])
def test_no_preset_raises_the_rate(preset):
    settings = load({}, {"SCRAPE_YP_PRESET": preset})
    assert settings != Settings()
    assert (settings.rate, settings.burst) == (10, 1)


@pytest.mark.parametrize(
    ("base_url", "host", "rate"),
    [
        ("https://A.example:443/", "a.example", 2),
        ("http://a.example:81", "a.example:81", 3),
        ("http://a.example:82", "a.example:82", 2),
        ("http://b.example", "b.example", 10),
    ],
)
def test_a_hosts_own_rate_beats_the_default(base_url, host, rate):
    settings = load({"base_url": base_url}, {"SCRAPE_YP_HOST_RATES": "a.example=2, a.example:81=3"})
    assert settings.host_at(settings.base_url) == Host(host, base_url, rate)


@pytest.mark.parametrize(
    ("flags", "environ", "says"),
    [
        ({"rate": "0"}, {}, "--rate cannot be '0'"),
        ({"rate": "nan"}, {}, "--rate cannot be"),
        ({"workers": "65"}, {}, "from 1 to 64"),
        ({"transport": "wget"}, {}, "curl_cffi or requests"),
        ({"host_rates": "a.example"}, {}, "HOST=RATE"),
        ({"heartbeat_interval": "30"}, {}, "shorter than lease_timeout"),
        ({"base_url": "file:///etc"}, {}, "base_url must"),
        ({"base_url": "http://me:secret@a.example"}, {}, "base_url must"),
        ({"proxies": "me:secret@a.example:1"}, {}, "Entry 1 of proxies"),
        ({"proxies": "http://me:secret@a.example:port"}, {}, "Entry 1 of proxies"),
        ({}, {"SCRAPE_YP_RATES": "5"}, "SCRAPE_YP_RATES is not a setting. Did you mean rate?"),
        ({}, {"SCRAPE_YP_PRESET": "wild"}, "no preset 'wild'"),
        ({}, {"SCRAPE_YP_CONFIG": "missing.toml"}, "Cannot read missing.toml"),
    ],
)
def test_a_bad_setting_is_refused_by_name_without_its_password(flags, environ, says):
    with pytest.raises(InputError, match=says) as caught:
        load(flags, environ)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"rate: 5", "not valid TOML"),
        (b"\xff\xfer", "not UTF-8"),
        (b"speed = 1", "speed in .* is not"),
    ],
)
def test_a_bad_settings_file_is_refused(tmp_path, content, says):
    (tmp_path / "s.toml").write_bytes(content)
    with pytest.raises(InputError, match=says):
        load({}, {}, str(tmp_path / "s.toml"))


def test_the_example_file_loads():
    assert load({}, {}, str(ROOT / "data/settings.example.toml")).rate == 6


@pytest.mark.parametrize("path", [r"C:\Users\me", r"C:\temp\new"])
def test_a_windows_path_in_double_quotes_is_explained(tmp_path, path):
    (file := tmp_path / "a.toml").write_text(f'data_dir = "{path}"')
    with pytest.raises(InputError, match="single quotes"):
        layers.load({}, {}, str(file))
