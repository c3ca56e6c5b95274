"""What `solve` reads, writes and refuses."""

import gzip
import struct

import numpy as np
import pytest

LABELS = np.random.default_rng(1).integers(0, 3, (4, 5, 6))
SOURCE = np.random.default_rng(2).uniform(0, 1e6, LABELS.shape).astype(np.float32)
CODES = {"u1": 2, "i2": 4, "i4": 8, "f4": 16, "f8": 64, "i1": 256, "u2": 512, "u4": 768, "i8": 1024}
AFFINE = [[0, -2, 0, 90], [0.5, 0, 0, -126], [0, 0, 1.25, -72]]
PIXDIM, GEOMETRY, VOXELS = slice(76, 92), slice(252, 328), 352


def nifti(volume, dtype="<u1", spacing=(0.5, 2, 1.25), units=2, scale=(0, 0), affine=AFFINE):
    """A NIfTI-1 file, built from the standard's offsets."""
    order, header = dtype[0], bytearray(VOXELS)
    dims = [volume.ndim, *reversed(volume.shape), *[1] * (7 - volume.ndim)]
    struct.pack_into(order + "i", header, 0, 348)
    struct.pack_into(order + "8h", header, 40, *dims)
    struct.pack_into(order + "2h", header, 70, CODES[dtype[1:]], 8 * int(dtype[2]))
    struct.pack_into(order + "4f", header, 76, -1, *spacing)
    struct.pack_into(order + "3f3xB", header, 108, VOXELS, *scale, units)
    struct.pack_into(order + "2h18f", header, 252, 1, 2, 0, 1, 0, 7, 8, 9, *np.ravel(affine))
    header[344:348] = b"n+1\0"
    return bytes(header) + volume.astype(dtype).tobytes()


@pytest.fixture
def expected(solve):
    return solve(LABELS, source=SOURCE, spacing="0.5,2,1.25")[0]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return name

    return write


def test_nifti_labels_of_any_type_give_the_same_result(solve, save, expected):
    files = [nifti(LABELS, order + code) for code in CODES for order in "<>"]
    files.append(nifti(LABELS[None]))
    files.append(nifti(10 * LABELS + 20, scale=(0.1, -2)))
    files.append(nifti(LABELS, spacing=(500, 2000, 1250), units=3, affine=1000 * np.array(AFFINE)))
    for i, content in enumerate(files):
        name = save("labels.nii" + ".gz" * (i % 3 == 0), content)
        end, _ = solve(name, source=SOURCE, variant="cpu_serial")
        np.testing.assert_allclose(end, expected, atol=1e-4, err_msg=str(i))


def test_a_given_spacing_overrides_the_header(solve, save, expected):
    name = save("labels.nii", nifti(LABELS, spacing=(0, 0, 0)))
    assert "--set spacing" in solve.ladder.refuses(*solve.arguments(name))
    np.testing.assert_array_equal(solve(name, source=SOURCE, spacing="0.5,2,1.25")[0], expected)


def test_an_offset_of_zero_means_after_the_header(solve, save, expected):
    content = bytearray(nifti(LABELS))
    struct.pack_into("<f", content, 108, 0)
    np.testing.assert_array_equal(solve(save("labels.nii", content), source=SOURCE)[0], expected)


def test_a_spacing_that_the_sform_contradicts_is_refused(solve, save):
    name = save("labels.nii", nifti(LABELS, spacing=(1, 1, 1)))
    assert "its sform contradicts" in solve.ladder.refuses(*solve.arguments(name))


def test_the_output_takes_its_position_from_the_input_that_has_one(solve, save, tmp_path):
    unplaced = bytearray(nifti(LABELS))
    unplaced[GEOMETRY] = bytes(76)
    placed = nifti(SOURCE, "<f4")
    names = save("labels.nii", unplaced), save("source.nii", placed)
    solve.ladder(*solve.arguments(names[0], source=names[1], out="out.nii"))
    assert (tmp_path / "out.nii").read_bytes()[GEOMETRY] == placed[GEOMETRY]


def test_what_float32_cannot_follow_is_refused(solve):
    assert "is 3e+38" in solve.ladder.refuses(*solve.arguments(LABELS, source=SOURCE + 3e38))


@pytest.mark.parametrize("out", ["out.nii", "out.nii.gz"])
def test_nifti_output_keeps_the_geometry(solve, save, expected, tmp_path, out):
    given = nifti(2 * LABELS, "<i2", scale=(0.5, 0))
    source = save("source.nii.gz", nifti(SOURCE, ">f4"))
    solve.ladder(*solve.arguments(save("labels.nii", given), source=source, out=out))
    written = (gzip.decompress if out.endswith(".gz") else bytes)((tmp_path / out).read_bytes())
    assert written[PIXDIM] == given[PIXDIM]
    assert written[GEOMETRY] == given[GEOMETRY]
    assert struct.unpack_from("<4h", written, 40) == (3, 6, 5, 4)
    assert struct.unpack_from("<3f", written, 108) == (VOXELS, 1, 0)
    np.testing.assert_array_equal(np.frombuffer(written[VOXELS:], "<f4"), expected.ravel())


@pytest.mark.parametrize("shape", [(4, 5, 6), (1, 1, 40000)])
def test_a_written_nifti_starts_the_next_run(solve, shape):
    labels, source = np.resize(LABELS, shape), np.resize(SOURCE, shape)
    solve.ladder(*solve.arguments(labels, source=source, spacing="1,2,3", steps=5, out="a.nii.gz"))
    resumed, _ = solve(labels, source=source, temperature="a.nii.gz", steps=5)
    at_once, _ = solve(labels, source=source, spacing="1,2,3", steps=10)
    np.testing.assert_allclose(resumed, at_once, atol=2e-5)


def test_labels_may_be_any_whole_numbers_from_a_long_table(solve, expected):
    unused = [f"{label},,1,1,1,0,0" for label in range(10, 400)]
    used = ["2035,,1900,1300,0.3,10,no", "-1,,1.2,1000,0.026,0,yes", "7,,1045,3696,0.55,764,no"]
    labels = np.array([-1.0, 7, 2035])[LABELS]
    end, _ = solve(labels, unused + used, source=SOURCE, spacing="0.5,2,1.25")
    np.testing.assert_allclose(end, expected, atol=1e-5)


def test_progress_is_shown(solve):
    assert "% bioheat" in solve.ladder(*solve.arguments(LABELS, steps=5000)).stderr


def test_an_unstable_dt_is_refused_with_the_limit_and_the_tissue(solve):
    labels = np.ones((3, 3, 3))
    limit = 1045 * 3696 / (6 * 0.55e6 + 764 / 6e7 * 1045 * 1050 * 3617)
    message = solve.refuses(labels, dt=limit * 1.001)
    assert f"the limit is {limit:.9f}"[:-1] in message
    assert "tissue 1 (grey matter)" in message
    assert solve(labels, dt=limit * 0.999)[1] == 37


def with_one(volume, value):
    changed = volume.astype(float)
    changed[3, 2, 1] = value
    return changed


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"labels": with_one(LABELS, 9)}, "label 9, at x 1, y 2, z 3, is missing from tissues.csv"),
        ({"labels": with_one(LABELS, 9).astype(np.uint8)}, "label 9, at x 1, y 2, z 3"),
        ({"labels": with_one(LABELS, 1.5)}, "1.5"),
        ({"labels": LABELS[0]}, "its shape is [5, 6]"),
        ({"source": SOURCE[1:]}, "source.npy: its shape is [3, 5, 6]"),
        ({"sink": with_one(SOURCE, np.nan)}, "sink.npy: the sink at x 1, y 2, z 3 is nan"),
        ({"tissues": []}, "it lists no tissue"),
        (
            {"tissues": ["0,,1,1,-0.5,0,0"]},
            "line 2: conductivity_W_m_K of label 0 is -0.5, which is negative",
        ),
        ({"tissues": ["0,,0,1,1,0,0"]}, "line 2: density_kg_m3 of label 0 is 0"),
        ({"tissues": ["0,,1,1,1,0,0"] * 2}, "line 3: label 0 is in the table twice"),
        (
            {"labels": [[range(257)]], "tissues": [f"{i},,1,1,1,0,0" for i in range(257)]},
            "257 different labels",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(solve, inputs, message):
    assert message in solve.refuses(**{"labels": LABELS, **inputs})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (nifti(SOURCE, "<f4")[:-1], "source.nii: it is truncated"),
        (b"no image" * 50, "source.nii: it is not a NIfTI file"),
        (nifti(np.stack([SOURCE] * 2), "<f4"), "it holds 2 volumes"),
        (nifti(with_one(SOURCE, np.inf), "<f4"), "the source at x 1, y 2, z 3 is inf"),
        (nifti(SOURCE, "<f4", spacing=(1, 1, 1)), "differ in spacing"),
        (nifti(SOURCE, "<f4", affine=np.negative(AFFINE)), "differ in origin or orientation"),
    ],
    ids=["truncated", "foreign", "series", "infinite", "spacing", "mirrored"],
)
def test_a_bad_nifti_is_refused_with_its_cause(solve, save, content, message):
    labels = save("labels.nii", nifti(LABELS))
    assert message in solve.refuses(labels, source=save("source.nii", content))


def test_a_failed_checksum_is_refused(solve, tmp_path):
    packed = bytearray(gzip.compress(nifti(np.ones((40, 40, 40)))))
    packed[-6] ^= 1
    (tmp_path / "labels.nii.gz").write_bytes(packed)
    assert "damaged" in solve.refuses("labels.nii.gz")


def changed(content, offset, form, *values):
    content = bytearray(content)
    struct.pack_into(form, content, offset, *values)
    return bytes(content)


@pytest.mark.parametrize("name", ["labels.nii", "labels.nii.gz"])
def test_a_header_that_promises_too_much_is_refused_before_allocating(solve, save, name):
    boast = changed(nifti(LABELS), 42, "<3h", 30000, 30000, 30000)
    assert f"its header promises {30000**3 + VOXELS} bytes" in solve.refuses(save(name, boast))


def test_a_gzip_trailer_is_not_trusted_beyond_what_can_be_packed(solve, tmp_path):
    packed = gzip.compress(changed(nifti(np.ones((99, 99, 99))), 42, "<3h", 30000, 30000, 30000))
    forged = changed(packed, len(packed) - 4, "<I", (30000**3 + VOXELS) % 2**32)
    (tmp_path / "labels.nii.gz").write_bytes(forged)
    assert "its header promises" in solve.refuses("labels.nii.gz")


def test_gzip_may_have_several_members(solve, expected, tmp_path):
    content = nifti(LABELS)
    members = gzip.compress(content[:400]) + gzip.compress(content[400:])
    (tmp_path / "labels.nii.gz").write_bytes(members)
    np.testing.assert_array_equal(solve("labels.nii.gz", source=SOURCE)[0], expected)


def test_a_large_output_unpacks_to_the_plain_one(solve, tmp_path):
    start = np.random.default_rng(3).normal(37, 1, (70, 250, 251)).astype(np.float32)
    arguments = solve.arguments(np.ones(start.shape, "u1"), temperature=start, steps=0, out="a.nii")
    solve.ladder(*arguments, "--out", "a.nii.gz")
    assert (
        gzip.decompress((tmp_path / "a.nii.gz").read_bytes()) == (tmp_path / "a.nii").read_bytes()
    )


def nifti2(*dims):
    start = struct.pack("<i8s2h8q", 540, b"n+2\0\r\n\x1a\n", CODES["u1"], 8, *dims)
    return start.ljust(600, b"\0")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (nifti2(2**40, 1, 1, 1, 1, 1, 1, 1), "its header is damaged"),
        (nifti2(-(2**40), 1, 1, 1, 1, 1, 1, 1), "its header is damaged"),
        (nifti2(3, 2**40, 2**40, 2**40, 1, 1, 1, 1), "promises 1.33e+36 voxels"),
        (nifti2(5, 1, 1, 1, 2**32, 2**32, 1, 1), "volumes, not one"),
        (changed(nifti(LABELS), 44, "<h", -5), "its header is damaged"),
        (changed(nifti(LABELS), 108, "<f", np.nan), "its header is damaged"),
        (changed(nifti(LABELS), 70, "<h", 128), "its voxels are RGB24"),
    ],
    ids=["rank", "negative_rank", "voxels", "volumes", "negative_extent", "offset", "colour"],
)
def test_a_damaged_header_gets_one_line_and_no_crash(solve, save, content, message):
    (line,) = solve.refuses(save("labels.nii", content)).splitlines()
    assert message in line


@pytest.mark.parametrize("dtype", ["<u1", "<i2"])
def test_labels_that_were_spread_over_their_type_are_rounded(solve, save, expected, dtype):
    slope = 2 / (np.iinfo(dtype).max - 2)
    name = save("labels.nii", nifti(np.round(LABELS / slope), dtype, scale=(slope, 0)))
    np.testing.assert_array_equal(solve(name, source=SOURCE)[0], expected)


def test_interpolated_labels_are_refused(solve, save):
    name = save("labels.nii", nifti(30 * LABELS, scale=(0.01, 0)))
    assert "nearest neighbour" in solve.refuses(name)


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_a_spacing_that_has_no_unit_must_look_like_millimetres(solve, save, expected, scale):
    spacing, affine = scale * np.array([0.5, 2, 1.25]), scale * np.array(AFFINE)
    name = save("labels.nii", nifti(LABELS, spacing=spacing, units=0, affine=affine))
    assert "cannot be millimetres" in solve.ladder.refuses(*solve.arguments(name))
    np.testing.assert_array_equal(solve(name, source=SOURCE, spacing="0.5,2,1.25")[0], expected)


@pytest.mark.parametrize("more", [{}, {"spacing": 1}])
def test_a_sheared_grid_is_refused(solve, save, more):
    tilted = [[0.5, 0, 0, 0], [0, 2, 0.75, 0], [0, 0, 1, 0]]
    assert "sheared" in solve.refuses(save("labels.nii", nifti(LABELS, affine=tilted)), **more)


def test_a_quaternion_near_half_a_turn_agrees_with_its_matrix(solve, save):
    angle = np.pi - 4e-4
    turn = [[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
    affine = np.c_[turn * np.array([0.5, 2, -1.25]), [7, 8, 9]]
    only_qform = changed(nifti(0 * SOURCE, "<f4"), 252, "<2h3f", 1, 0, 0, 0, np.sin(angle / 2))
    labels = save("labels.nii", nifti(LABELS, affine=affine))
    np.testing.assert_array_equal(solve(labels, source=save("source.nii", only_qform))[0], 37)


def test_an_array_in_nibabels_order_is_refused_beside_nifti(solve, save):
    assert "save its transpose" in solve.refuses(save("a.nii", nifti(LABELS)), source=SOURCE.T)
    labels, source = LABELS[:, :, :4], SOURCE[:, :, :4].copy()
    name = save("b.nii", nifti(labels))
    assert "Fortran order" in solve.refuses(name, source=source.T)
    np.testing.assert_array_equal(
        solve(name, source=source)[0], solve(labels, source=source, spacing="0.5,2,1.25")[0]
    )


def test_all_missing_labels_are_named(solve):
    message = solve.refuses(np.array([[[1, 40, 9, 7, 40]]]))
    assert "label 7, at x 3, y 0, z 0, is missing from tissues.csv, and so are 9, 40" in message
