import pytest

from tests.views.editor.hands import Hands


@pytest.fixture
def hands(window):
    return Hands(window)
