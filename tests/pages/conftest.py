import pytest


@pytest.fixture(autouse=True)
def _no_search_for_components(monkeypatch):
    """Each AppTest would read every installed package's metadata, which takes half of its time."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
