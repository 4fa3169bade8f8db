import pytest

from toolcourse.webtest.session import Browser


@pytest.fixture(scope="session")
def chromium():
    """One browser for all the tests. (`browser` is pytest-playwright's name.)"""
    with Browser() as browser:
        yield browser
