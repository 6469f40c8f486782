import subprocess
import sys
import zipfile
from pathlib import Path

from django.core.management import call_command

ROOT = Path(__file__).parents[2]


def test_the_wheel_carries_every_template_static_and_data_file(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    packed = {name.removeprefix("memoryreview/") for name in zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()}
    needed = {
        path.relative_to(ROOT).as_posix().removeprefix("memoryreview/")
        for folder in ("templates", "static", "memoryreview")
        for path in (ROOT / folder).rglob("*.*")
        if path.suffix != ".pyc"
    }
    assert needed - packed == set()


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", dry_run=True)
    assert capsys.readouterr().out == "No changes detected\n"
