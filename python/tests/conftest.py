import os

import pytest

import patc_triton


@pytest.fixture(scope="session", autouse=True)
def fresh_cache(tmp_path_factory):
    os.environ["TRITON_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TRITON_DEFAULT_FP_FUSION"] = "1"


@pytest.fixture(autouse=True)
def disabled_afterwards():
    yield
    patc_triton.disable()
