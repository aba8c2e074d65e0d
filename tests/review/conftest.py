import pytest

from review.page import Page, browser_at


@pytest.fixture(scope="session")
def browser(address):
    with browser_at(address) as act:
        yield act


@pytest.fixture(params=["mouse", "keyboard", "touch"])
def page(browser, request):
    return Page(browser, request.param)


@pytest.fixture
def desk(browser):
    """For what is the same whichever hand does it."""
    return Page(browser, "mouse")


@pytest.fixture
def phone(browser):
    return Page(browser, "touch")
