"""The HTML page, as headless Chromium shows it."""

import html
import json
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium")

HOSTILE = "</script><b>"
SOURCE = '// </pre><img src="missing.png" onerror="console.error(1)"> & <script>'
# Does what a reader would, and leaves what it saw in the title.
READER = """<script>
for (const part of document.querySelectorAll("details")) part.open = true;
setTimeout(() => {
  const texts = (selector, within = document) =>
    [...within.querySelectorAll(selector)].map((element) => element.textContent);
  const table = [...document.querySelectorAll("table")].find((t) => t.querySelector("[data-key]"));
  table.querySelectorAll("th")[3].click();
  document.title = JSON.stringify({
    steps: texts(".step > summary b"),
    code: texts(".code").join("\\n"),
    highlighted: texts(".code .token.keyword").length,
    sorted: texts("tbody td:nth-child(4)", table).map(parseFloat),
    loads: document.querySelectorAll("[src], [href]:not([href^='#'], [href^='data:'])").length,
    requests: performance.getEntriesByType("resource").length,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  });
}, 500);
</script>"""


def read_in_browser(page, folder):
    (folder / "page.html").write_text(page.replace("</body>", READER + "</body>"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += [f"--user-data-dir={folder / 'browser'}", "--window-size=400,800"]
    options += ["--enable-logging=stderr", "--virtual-time-budget=5000", "--dump-dom"]
    command = ["chromium", *options, (folder / "page.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert not re.findall(".*CONSOLE.*", done.stderr)
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout, re.S)[1]))


def test_the_page_loads_nothing_and_keeps_text_as_text(ladder, root, tmp_path):
    text = (root / "results/h100/examples/gemm.json").read_text()
    run = json.loads(re.sub(r'(?<=["/])coalesced(?=["/])', HOSTILE, text))
    changed = next(file for file in run["sources"] if file["path"] == "03_coalesced.cu")
    changed["text"] += SOURCE + "\n"
    (tmp_path / "run.json").write_text(json.dumps(run))
    seen = read_in_browser(ladder("report", "run.json", "--format", "html").stdout, tmp_path)
    assert HOSTILE in seen["steps"]
    assert SOURCE in seen["code"]
    assert seen["highlighted"] > 0
    assert len(seen["sorted"]) == 9
    assert seen["sorted"] == sorted(seen["sorted"])
    assert seen["loads"] == seen["requests"] == seen["overflow"] == 0


def test_a_released_file_gives_a_page_without_code(ladder, root, tmp_path):
    page = ladder("report", root / "tests/data/schema1.json", "--format", "html").stdout
    seen = read_in_browser(page, tmp_path)
    assert "fused_fit" in seen["steps"]
    assert not seen["code"]
