import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into a folder, and gives the folder."""
    monkeypatch.setenv("GYMPORT_PACKAGES", str(tmp_path / "packages"))

    def write(files, name="project"):
        for path, text in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_text(text)
        return tmp_path / name

    return write
