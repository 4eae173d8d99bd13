"""The page in headless Chromium. A script that is added to it plays the user."""

import html
import json
import os
import re
import shutil
import subprocess

from tests.support import run

NOTE = "</script><img src=x onerror=\"document.title='pwned'\"> & {{ 7 * 7 }}"
USER = """<script>
const visible = () => [...document.querySelectorAll("#findings tbody tr")].filter((row) => !row.hidden).map((row) => +row.cells[0].textContent);
const type = (id, value) => { control(id).value = value; control(id).dispatchEvent(new Event("input", { bubbles: true })); return visible(); };
const button = document.querySelector("#findings th button");
const seen = { crashes: type("kind", "crash"), all: type("kind", ""), searched: type("text", "FSHL"), cleared: type("text", "") };
button.focus(); seen.focusable = document.activeElement === button;
button.click(); button.click(); seen.sorted = visible();
seen.title = document.title; seen.images = document.images.length;
seen.links = [...document.links].map((link) => link.protocol);
seen.marked = document.querySelectorAll("#finding-1 mark").length;
seen.details = document.getElementById("finding-1").textContent;
seen.background = getComputedStyle(document.body).backgroundColor;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script>"""


def browse(page, profile, *flags):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert browser, "this test needs Chromium on PATH"
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
    command = [browser, *quiet.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.getuid() == 0), *flags]
    dom = subprocess.run([*command, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("SEEN(.*)SEEN", dom)[1]))


def test_the_page_filters_sorts_marks_lanes_and_keeps_text_as_text(db, tmp_path):
    run("triage", "mark", 1, "reported", "--note", NOTE, "--link", "javascript:alert(1)", "--db", db)
    page = tmp_path / "report.html"
    run("triage", "report", "--out", page, "--db", db)
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", page.read_text())
    page.write_text(page.read_text().replace("</body>", f"{USER}</body>"))
    seen = browse(page, tmp_path / "light")
    assert (seen["crashes"], len(seen["all"]), seen["searched"], seen["sorted"]) == ([3], 4, [2], [4, 3, 2, 1])
    assert seen["focusable"] and seen["marked"] >= 1 and NOTE in seen["details"]
    assert (seen["title"], seen["images"], set(seen["links"])) == ("foldfuzz findings", 0, {"file:"})
    assert (
        browse(page, tmp_path / "dark", "--blink-settings=preferredColorScheme=0")["background"] != seen["background"]
    )
