from tests.mail.conftest import names, server, web, zone  # noqa: F401
