"""pip installs the package from a git URL and from the sdist's wheel, and it works alone."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from common import RACK, RACK_DEMANDS, ROOT

# The build is the same but for the optimiser, which would take minutes.
QUICKLY = "--config-settings=setup-args=-Doptimization=0"
OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
PROGRAM = """if True:
    import importlib.metadata, importlib.util, sys, rbc
    assert rbc.__file__.startswith(sys.prefix) and not importlib.util.find_spec("numpy")
    assert importlib.metadata.version("rbc-solver") == rbc.__version__
    catalog = rbc.Catalog.read("catalog.csv")
    library = rbc.Library.build(catalog, [{"cores": 100}, {"disk_tb": 200}], "rack.library")
    curve = rbc.curve(catalog, "demands.csv", library=library, steps=[5, 10])
    ranker = rbc.LabelRanker().fit([[0], [1], [8], [9]], [[1, 2], [1, 2], [2, 1], [2, 1]])
    print(catalog.solve({"cores": 48}).cost, "<svg" in curve.svg, ranker.predict([[7]]))
"""


def run(*words, cwd):
    ours = ("PYTHONPATH", "GIT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment["PATH"] = sysconfig.get_path("scripts") + os.pathsep + environment["PATH"]
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, name, *requirement):
    """Make an environment that has the package and nothing else.

    With no index to fetch pip and meson-python from, it borrows ours while it installs.
    """
    run(sys.executable, "-m", "venv", "--without-pip", name, cwd=folder)
    [packages] = (folder / name).glob("lib/python*/site-packages")
    borrowed = packages / "borrowed.pth"
    borrowed.write_text("\n".join(path for path in sys.path if path.endswith("-packages")))
    run(folder / name / "bin/python", "-m", "pip", "install", *OFFLINE, *requirement, cwd=folder)
    borrowed.unlink()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    checkout = folder / "checkout"

    def skipped(parent, names):
        at_top = parent == str(ROOT)
        return [name for name in names if at_top and name.startswith(("build", ".git", ".cache"))]

    shutil.copytree(ROOT, checkout, ignore=skipped, symlinks=True)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=no"]
    for words in ["init"], ["add", "."], [*author, "commit", "-m", "Copy the tree"]:
        run("git", *words, cwd=checkout)

    run(sys.executable, "-m", "build", "--sdist", "-nx", "-o", folder, checkout, cwd=folder)
    install(folder, "git", QUICKLY, f"git+{checkout.as_uri()}")
    shutil.rmtree(checkout)
    [sdist] = folder.glob("*.tar.gz")
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, QUICKLY, sdist, cwd=folder)
    install(folder, "wheel", *folder.glob("*.whl"))
    return folder


@pytest.mark.parametrize("origin", ["git", "wheel"])
def test_it_solves_builds_and_draws_with_the_checkout_gone(folder, origin, tmp_path):
    for path in RACK, RACK_DEMANDS:
        shutil.copy(path, tmp_path)
    printed = run(folder / origin / "bin/python", "-c", PROGRAM, cwd=tmp_path)
    assert printed == "7270 True [[2, 1]]\n"


def test_the_wheel_holds_the_package_and_nothing_else(folder):
    [wheel] = folder.glob("*.whl")
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    sources = (ROOT / "engine/python/rbc").glob("*[._]*py*")
    modules = {f"rbc/{path.name}" for path in sources if path.is_file()} | {"rbc/py.typed"}
    [extension] = names - modules
    assert modules < names and extension.startswith("rbc/_core.")
    [library] = (folder / "wheel").glob("lib/python*/site-packages/" + extension)
    assert "librbc" not in run("readelf", "--dynamic", library, cwd=folder)
    assert run("nm", "-D", "--defined-only", "-j", library, cwd=folder).split() == ["PyInit__core"]
