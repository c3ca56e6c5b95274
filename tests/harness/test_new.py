"""`ladder new`, and the package that its projects find. .ci/packaging tries the installed one."""

import json
import os
import re
import subprocess

import pytest


def cmake(folder, *arguments, status=0):
    done = subprocess.run(
        ["cmake", *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


@pytest.fixture
def package(ladder):
    """The build folder, unless the programs were copied from another machine without it."""
    if not (ladder.path.parent / "LadderConfig.cmake").exists():
        pytest.skip("no build folder")
    return ladder.path.parent


@pytest.fixture
def configure(package, tmp_path):
    def project(languages, *lines, status=0):
        head = ["cmake_minimum_required(VERSION 4.4)", f"project(user {languages})"]
        (tmp_path / "CMakeLists.txt").write_text("\n".join([*head, *lines]))
        return cmake(tmp_path, "-B", "build", f"-DCMAKE_PREFIX_PATH={package}", status=status)

    return project


def test_the_tutorial_builds_and_runs(ladder, package, root, tmp_path):
    name, folder = "3d-test", tmp_path / "my studies/3d-test"
    ladder("new", f"my studies/{name}/")
    tutorial = (root / "docs/tutorial.md").read_text()
    for file, text in re.findall(r"```cpp\n// (\S+)\n(.*?)```", tutorial, re.DOTALL):
        (folder / file).write_text(text)
    (study,) = re.findall(r"```cmake\n(ladder_add_study.*?)```", tutorial, re.DOTALL)
    listing = folder / "CMakeLists.txt"
    listing.write_text(
        listing.read_text().split("ladder_add_study")[0] + study.replace("saxpy", name)
    )
    # Without nvcc, whether or not Ladder had one.
    cmake(folder, "-B", "build", "-DLADDER_CUDA=OFF")
    cmake(folder, "--build", "build", "--parallel", os.cpu_count())
    subprocess.run([folder / "build" / name, "run", "--out", "run.json"], cwd=folder, check=True)
    results = json.loads((folder / "run.json").read_text())
    assert [(row["name"], row["status"]) for row in results["benchmarks"]] == [
        (f"{name}/reference/small", "ok"),
        (f"{name}/threads/small", "ok"),
    ]
    assert "-O3" in results["context"]["flags"]


def test_a_new_study_is_the_example(axpy, root, tmp_path):
    (tmp_path / "class").mkdir()
    axpy("new", "class")
    example = (root / "examples/axpy/kernels.cu").read_text()
    kernels = (tmp_path / "class/01_kernels.cu").read_text()
    assert kernels.replace("Args", "Axpy").replace("problem.hpp", "axpy.hpp") == example
    assert 'problem = "class"' in (tmp_path / "class/problem.hpp").read_text()


@pytest.mark.parametrize(
    "name", ["", "a b", "a.b", "x/-a", "é", "all", "clean", "Makefile", "ladder", "ladder_core"]
)
def test_a_name_that_would_not_build_is_refused(ladder, tmp_path, name):
    assert "name" in ladder.refuses("new", name)
    assert not list(tmp_path.iterdir())


def test_new_overwrites_nothing(ladder, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "link").symlink_to("nowhere")
    files = [tmp_path / "file", tmp_path / "folder/CMakeLists.txt"]
    for file in files:
        file.write_text("mine")
    for name in ("file", "folder", "link"):
        assert "exists already" in ladder.refuses("new", name)
    assert "cannot make the folder" in ladder.refuses("new", "file/study")
    assert [file.read_text() for file in tmp_path.rglob("*") if file.is_file()] == ["mine"] * 2


def test_finding_the_package_needs_no_compiler_and_changes_nothing(configure, tmp_path):
    configure("NONE", "find_package(Ladder 0.1 REQUIRED)", "find_package(Ladder REQUIRED)")
    cache = (tmp_path / "build/CMakeCache.txt").read_text()
    assert not re.search("_COMPILER|CMAKE_BUILD_TYPE|OpenMP", cache)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ladder_add_study()", "takes the program's name, and then its sources"),
        ("ladder_add_study(a.cpp b.cu)", "takes the program's name, and then its sources"),
        ("find_package(Ladder REQUIRED COMPONENTS kernel)", "no component 'kernel'"),
    ],
)
def test_a_mistake_in_a_project_gets_a_plain_error(configure, line, message):
    assert message in configure("NONE", "find_package(Ladder REQUIRED)", line, status=1)
