const table = document.getElementById("findings");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const control = (name) => document.getElementById(name);
const FILTERS = ["text", "kind", "target", "status", "undef"];
// The address holds the filters and the order, so that a view can be shared, reloaded and returned to.
const query = () => new URLSearchParams(location.search);

const searched = new Map(rows.map((row) => {
  const parts = [row, ...control(`finding-${row.dataset.id}`).querySelectorAll(".searched")];
  return [row, parts.map((part) => part.textContent).join("\n").toLowerCase()];
}));

function matches(row) {
  const chosen = (name) => !control(name).value || row.dataset[name].split(" ").includes(control(name).value);
  return FILTERS.slice(1).every(chosen) && searched.get(row).includes(control("text").value.trim().toLowerCase());
}

function filter() {
  for (const row of rows) row.hidden = control(`releases-${row.dataset.id}`).hidden = !matches(row);
  control("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function sort() {
  const wanted = query().get("sort") ?? "";
  const heading = headings.find((each) => each.dataset.name === wanted.replace(/^-/, ""));
  const sign = wanted.startsWith("-") ? -1 : 1;
  for (const each of headings) each.removeAttribute("aria-sort");
  const sorted = [...rows];
  if (heading) {
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = new Intl.Collator("en", { numeric: true });
    const text = (row) => row.cells[heading.cellIndex].textContent;
    sorted.sort((a, b) => sign * order.compare(text(a), text(b)));
  }
  for (const row of sorted) table.tBodies[0].append(row);
}

function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
}

function restore() {
  for (const name of FILTERS) {
    control(name).value = query().get(name) ?? "";
    // An address from another report may name a choice that this one lacks.
    if (control(name).selectedIndex < 0) control(name).value = "";
  }
  filter();
  sort();
}

async function copy(button) {
  const label = button.dataset.label ??= button.textContent;
  const text = button.dataset.copy ?? button.closest("figure").querySelector("pre").textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(button.closest("figure").querySelector("pre"));
    button.textContent = "Press Ctrl+C";
  }
  setTimeout(() => { button.textContent = label; }, 1500);
}

control("filters").addEventListener("input", ({ target }) => {
  filter();
  remember(target.id, target.value);
});
for (const heading of headings) {
  heading.firstChild.addEventListener("click", () => {
    const name = heading.dataset.name;
    remember("sort", query().get("sort") === name ? `-${name}` : name);
    sort();
  });
}
for (const button of document.querySelectorAll("button.copy")) button.addEventListener("click", () => copy(button));
addEventListener("popstate", restore);
addEventListener("pageshow", restore);
restore();
