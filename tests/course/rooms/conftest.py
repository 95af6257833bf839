import shutil

import pytest

from bayesviz.course.rooms.stores import MemoryStore, RedisStore
from benchmarks import serving


@pytest.fixture(scope="session")
def redis_url(need):
    need(shutil.which("redis-server"), "redis-server")
    with serving.redis_server() as url:
        yield url


@pytest.fixture(params=["memory", "redis"])
def copies(request):
    """Two servers' ways to the same rooms. In memory there can be only one."""
    if request.param == "memory":
        return [MemoryStore()] * 2
    stores = [RedisStore(request.getfixturevalue("redis_url")) for _ in range(2)]
    stores[0]._client.flushdb()
    return stores


@pytest.fixture
def store(copies):
    return copies[0]
