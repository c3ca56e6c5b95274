"""What CMake and the scripts make of the compilers and cards that they find."""

import os
import re
import subprocess
import sys

import pytest

# It compiles nothing, and knows the architectures of CUDA 12.1.
NVCC = """case $1 in
  --version) echo "Cuda compilation tools, release {release}, V0" ;;
  --list-gpu-arch) printf 'compute_%s\\n' 50 61 75 80 86 89 90 ;;
  *) {compiling} ;;
esac"""


@pytest.fixture
def configure(root, tmp_path):
    """Runs Ladder's search for CUDA among fake programs, and returns what it said and chose."""

    def run(cards="9.0", release="12.1", compiling="true", nvcc="nvcc"):
        programs = {
            "nvcc": NVCC.format(release=release, compiling=compiling),
            "nvidia-smi": f"printf '%s\\n' {cards}",
        }
        for name, text in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 4.4)\nproject(p NONE)\n"
            f"include({root}/cmake/Cuda.cmake)\n"
            "_ladder_find_nvcc(why_not)\nif(NOT why_not)\n_ladder_choose_architectures()\nendif()\n"
            'message("chose [${CMAKE_CUDA_ARCHITECTURES}]")'
        )
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CUDACXX": str(tmp_path / nvcc)}
        done = subprocess.run(
            ["cmake", "-B", "build"],
            cwd=tmp_path,
            env=env,
            capture_output=True,
            text=True,
            check=True,
        )
        return " ".join(done.stderr.split())

    return run


@pytest.mark.parametrize(
    ("machine", "words", "architectures"),
    [
        ({"cards": "8.6 9.0 8.6"}, "", "86;90"),
        ({"cards": ""}, "", "90"),
        ({"cards": "6.1 8.9"}, "the sm_61 card here is passed over", "89"),
        ({"cards": "12.0"}, "from the PTX of sm_90", "90"),
        ({"release": "12.0"}, "needs 12.1 or later", ""),
        ({"compiling": "echo unsupported GNU version; exit 1"}, "unsupported GNU version", ""),
        ({"compiling": '[ "$3" = g++-14 ] || [ "$3" = g++-12 ]'}, "and gets g++-14", "90"),
        ({"nvcc": "absent"}, "left out, because there is no", ""),
    ],
)
def test_cmake_says_what_it_does_about_cuda(configure, machine, words, architectures):
    said = configure(**machine)
    assert words in said and said.endswith(f"chose [{architectures}]")


def test_the_program_starts_without_cudas_libraries(ladder):
    needed = subprocess.check_output(["ldd", ladder.path], text=True)
    if "cufinufft" in needed:
        pytest.skip("cuFINUFFT needs them")
    assert not re.search("libcu(blas|fft|pti|dart)", needed)


def test_the_manual_has_no_dead_links(root):
    for folder in ("docs", "variants", "examples", "results/h100"):
        subprocess.run([sys.executable, root / "scripts/dead_links.py", root / folder], check=True)


def test_the_readme_shows_the_example(root):
    assert (root / "examples/square/square.cu").read_text() in (root / "README.md").read_text()
