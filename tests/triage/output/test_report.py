"""The page in headless Chromium. A script that is run in it plays the user."""

import json
import os
import re
import select
import shutil
import signal
import sqlite3
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import image_of
from oracles.llvm.coverage.reach import by_function
from tests.labelled import two_hours
from tests.support import run, run_json
from triage.output.report import effort, page
from triage.output.report.reach import reach_of
from triage.store import catalogue
from triage.store.database import opened

NOTE = "</script><img src=x onerror=\"document.title='pwned'\"> & {{ 7 * 7 }} marmalade"
USER = """
const visible = () => [...document.querySelectorAll("#findings tbody tr")].filter((row) => !row.hidden).map((row) => +row.cells[0].textContent);
const type = (id, value) => { control(id).value = value; control(id).dispatchEvent(new Event("input", { bubbles: true })); return visible(); };
const only = (id, value) => { const shown = type(id, value); type(id, ""); return shown; };
const travelled = (go) => new Promise((done) => { addEventListener("popstate", done, { once: true }); go(); });
const seen = { opened: visible() };
async function play() {
  seen.all = type("kind", "");
  Object.assign(seen, { title: only("text", "FSHL"), ir: only("text", "32 x i1>"), note: only("text", "marmalade"), riscv: only("target", "riscv64"), plain: only("undef", "no") });

  type("kind", "crash");
  await travelled(() => document.querySelector('a[href="#finding-3"]').click());
  type("kind", "missed-fold");
  seen.address = location.search;
  await travelled(() => history.back());
  seen.back = [control("kind").value, visible()];
  type("kind", "");

  const button = document.querySelector("#findings th button");
  button.focus(); seen.focusable = document.activeElement === button;
  button.click(); button.click(); seen.sorted = visible();

  seen.copied = [];
  navigator.clipboard.writeText = async (text) => seen.copied.push(text);
  for (const each of document.querySelectorAll("#finding-2 .command button")) each.click();

  const grid = document.querySelector(".tall");
  grid.style.maxHeight = "4rem"; grid.scrollTop = 1000;
  seen.header = [grid.scrollTop > 0, Math.round(grid.querySelector("thead th").getBoundingClientRect().top - grid.getBoundingClientRect().top)];
  seen.cut = [...document.querySelectorAll("pre.whole")].some((each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight);
  seen.name = document.title; seen.images = document.images.length;
  seen.links = [...document.links].filter((link) => link.protocol !== "file:").map((link) => link.href);
  seen.marked = document.querySelectorAll("#finding-1 mark").length;
  seen.details = [1, 2].map((id) => control(`finding-${id}`).textContent);
  return seen;
}
play();
"""
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


class Browser:
    """Chromium's DevTools protocol over a pipe, so that each step waits for its answer and no port is opened."""

    def __init__(self, process):
        self.process, self.session, self.events, self.unread = process, {}, [], b""
        tab = self.ask("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.ask("Target.attachToTarget", targetId=tab, flatten=True)
        self.ask("Page.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def ask(self, method, **params):
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")  # fmt: skip
        while "id" not in (message := self.receive()):
            self.events.append(message)
        return message["result"]

    def open(self, address):
        self.ask("Page.setLifecycleEventsEnabled", enabled=True)
        loader = self.ask("Page.navigate", url=address)["loaderId"]
        while not any({"name": "load", "loaderId": loader}.items() <= each["params"].items() for each in self.events):
            self.events.append(self.receive())

    def evaluate(self, script):
        answer = self.ask("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True, userGesture=True)  # fmt: skip
        assert "exceptionDetails" not in answer, answer
        return answer["result"]["value"]


@pytest.fixture
def browser(tmp_path):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "this test needs Chromium on PATH"
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
    command = [program, *quiet.split(), f"--user-data-dir={tmp_path / 'profile'}", "--remote-debugging-pipe"]
    if os.getuid() == 0:
        command.append("--no-sandbox")
    # The protocol's pipes are descriptors 3 and 4.
    piped = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command]
    with subprocess.Popen(piped, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, process_group=0) as process:
        try:
            yield Browser(process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.slow
def test_the_page_as_a_user_meets_it(db, llvm, browser, tmp_path):
    run("triage", "mark", 1, "reported", "--note", NOTE, "--link", "javascript:alert(1)", "--db", db)
    with sqlite3.connect(db) as database:
        database.execute("""UPDATE findings SET also_on = iif(id = 3, '["riscv64"]', '[]'), needs_undef = id = 4""")
    written = tmp_path / "report.html"
    run("triage", "report", "--out", written, "--db", db)
    assert ' src="' not in written.read_text() and str(Path(llvm.opt).parent) not in written.read_text()
    browser.open(f"{written.as_uri()}?kind=crash")
    seen = browser.evaluate(USER)

    assert seen["all"] == [each["id"] for each in run_json("triage", "list", "--all", "--sort", "impact", "--db", db)]
    assert [seen[each] for each in ("opened", "title", "ir", "note", "riscv")] == [[3], [2], [3], [1], [3]]
    assert sorted(seen["plain"]) == [1, 2, 3] and seen["sorted"] == [4, 3, 2, 1] and seen["focusable"]
    assert (seen["address"], seen["back"]) == ("?kind=missed-fold", ["crash", [3]])
    assert seen["header"] in ([True, 0], [True, 1]) and not seen["cut"]
    assert seen["marked"] >= 1 and NOTE in seen["details"][0] and "now poison" in seen["details"][1]
    assert (seen["name"], seen["images"]) == ("foldfuzz findings", 0)
    assert "https://github.com/llvm/llvm-project/issues/190306" in seen["links"]
    assert all(link.startswith("https://github.com/") for link in seen["links"])

    command, with_source = seen["copied"]
    (tmp_path / "case.ll").write_text(run_json("triage", "show", 2, "--db", db)["ir"])
    settings = {"env": {"PATH": str(Path(llvm.opt).parent)}, "capture_output": True, "check": True, "shell": True}
    printed = subprocess.run(command, cwd=tmp_path, **settings).stdout
    assert b"define" in printed and printed == subprocess.run(with_source, cwd="/", **settings).stdout

    light = browser.evaluate(BACKGROUND)
    browser.ask("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    assert browser.evaluate(BACKGROUND) != light


PHONE = """
const onScreen = (element) => { const box = element.getBoundingClientRect(); return box.width > 0 && box.left >= 0 && box.right <= 390; };
const gridRow = document.querySelector(".grid tbody tr");
({
  overflows: document.documentElement.scrollWidth > 390,
  titles: [...document.querySelectorAll("#findings td.title > a")].every(onScreen),
  grid: [...gridRow.cells, ...document.querySelectorAll(".grid thead th + th")].every(onScreen),
  aligned: Math.abs(gridRow.cells[13].getBoundingClientRect().left - document.querySelector(".grid thead th:last-child").getBoundingClientRect().left) < 2,
})
"""
READER = """
const shown = () => [...document.querySelectorAll("#findings tbody tr")].filter((row) => !row.hidden).map((row) => +row.dataset.id);
const choose = (id, value) => { control(id).value = value; control(id).dispatchEvent(new Event("input", { bubbles: true })); return shown(); };
const just = (id, value) => { const ids = choose(id, value); choose(id, ""); return ids; };
const after = (go) => new Promise((done) => { addEventListener("popstate", () => setTimeout(done, 100), { once: true }); go(); });
const focused = () => { const { top } = document.activeElement.getBoundingClientRect(); return [document.activeElement.id, top >= 0 && top < innerHeight]; };
const numbers = (selector) => [...document.querySelectorAll(selector)].map((each) => parseInt(each.textContent));
async function read() {
  const met = { rows: shown().length, kinds: numbers("#kinds .kind"), states: numbers("#states a"), unreported: just("state", "unreported"), since: just("since", "22") };
  met.found = ["Stack DUMP PerformDAGCombine", "-mcpu=pwr10", "vfnma", "fabs  sqrt"].map((words) => just("text", words));
  const link = control("row-73");
  link.focus();
  await after(() => link.click());
  await after(() => history.back());
  met.back = focused();
  await after(() => link.click());
  await after(() => document.querySelector("#finding-73 a.back").click());
  met.toTheList = focused();
  await after(() => link.click());
  choose("kind", "crash");
  met.address = location.search + location.hash;
  Object.defineProperty(navigator, "clipboard", { value: undefined });
  document.querySelector("#finding-73 button[data-copy]").click();
  const field = document.activeElement;
  met.selected = field.value.slice(field.selectionStart, field.selectionEnd);
  met.legend = control("legend").textContent;
  met.open = control("finding-153").querySelector(".result").textContent;
  met.reach = control("reach").textContent;
  return met;
}
read();
"""


@pytest.mark.slow
def test_the_page_of_a_long_campaign_on_a_desk_and_on_a_phone(browser, tmp_path):
    path, written = two_hours(tmp_path / "findings.db"), tmp_path / "report.html"
    run("triage", "report", "--out", written, "--db", path)
    browser.open(written.as_uri())
    met = browser.evaluate(READER)

    def listed(*options):
        return [each["id"] for each in run_json("triage", "list", "--all", *options, "--db", path)]

    assert met["rows"] == sum(met["kinds"]) == sum(met["states"]) == len(listed())
    assert met["unreported"] == listed("--unreported") and len(met["unreported"]) == met["states"][0] < met["rows"]
    assert met["since"] == listed("--since", 22) != []
    assert [56 in met["found"][0], met["found"][1:3], 26 in met["found"][3]] == [True, [[163], [176]], True]
    assert met["back"] == met["toTheList"] == ["row-73", True] and met["address"] == "?kind=crash"
    assert met["selected"].startswith("opt ") and "@llvm.masked.load" in met["selected"]
    assert "correct" in met["legend"] and "tested" in met["legend"] and "InstCombine" in met["reach"]
    assert "undef" in met["open"] and "is now poison" not in met["open"]

    browser.ask("Emulation.setDeviceMetricsOverride", width=390, height=800, deviceScaleFactor=1, mobile=True)
    browser.open(written.as_uri())
    assert browser.evaluate(PHONE) == {"overflows": False, "titles": True, "grid": True, "aligned": True}


def test_the_split_of_cpu_time_adds_up():
    run_ = {"verdicts": {"opt": {"correct": 3}}, "cpu_by_target": {"opt": 5, "reference": 1}, "cpu_by_stage": {"opt": 6, "triage": 4}}  # fmt: skip
    rows = effort.totals([run_, run_], "verdicts", "cpu_by_target")
    assert [row["seconds"] for row in rows.values()] == [10, 2, 8] and rows["opt"]["correct"] == 6


def test_reach_is_shown_by_file_and_function(unstripped, tmp_path):
    image = image_of(unstripped.opt)
    blocks = blocks_in(image, ("InstCombineShifts.cpp",))
    largest = max(by_function(image, blocks, blocks), key=lambda each: len(each.blocks))
    entry = catalogue.Seed(catalogue.Code("", 0, "", True), "opt", ("-passes=instcombine",), blocks=largest.blocks[:7])
    stored_run = defaultdict(dict, id=1, cases=1, seconds=1, started="2026-01-01T00:00:00")
    stored_run["blocks"] = [{"llvm": "23.0.0git", "component": "instcombine", "reached": 1234}]
    with opened(tmp_path / "f.db", create=True) as database:
        catalogue.add(database, catalogue.Build(image.digest, "22.1.0", "/moved/bin/opt"), "instcombine", entry)
        catalogue.add(database, catalogue.Build("gone", "23.0.0git", str(tmp_path / "opt")), "instcombine", entry)
        text = " ".join(re.sub("<[^>]+>", " ", page([], [stored_run], reach_of(database))).split())
    assert (
        f"InstCombineShifts.cpp 7 of {len(blocks):,} reached blocks function 7 {len(largest.blocks)} InstComb" in text
    )
    assert "InstCombineSelect.cpp 0 of " in text and "23.0.0git The build that was traced is no longer here" in text
    assert "instcombine 1,234" in text
