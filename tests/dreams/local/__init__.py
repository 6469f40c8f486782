import pytest

pytest.register_assert_rewrite("tests.dreams.local.dreaming")
