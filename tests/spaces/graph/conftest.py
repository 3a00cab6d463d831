import gzip

import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes a file and gives its path. A name that ends in .gz is gzipped."""

    def save(name, content):
        content = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return path

    return save
