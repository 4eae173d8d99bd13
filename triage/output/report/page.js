const table = document.getElementById("findings");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const control = (name) => document.getElementById(name);
const FILTERS = ["text", "state", "kind", "target", "since", "status", "undef"];
// The address holds the filters and the order, so that a view can be shared, reloaded and returned to.
const query = () => new URLSearchParams(location.search);

const searched = new Map(rows.map((row) => {
  const parts = [row, ...control(`finding-${row.dataset.id}`).querySelectorAll("h3, dd, pre")];
  return [row, parts.map((part) => part.textContent).join("\n").toLowerCase()];
}));

function matches(row) {
  const chosen = (name) => !control(name).value || row.dataset[name].split(" ").includes(control(name).value);
  const words = control("text").value.toLowerCase().split(/\s+/);
  return FILTERS.slice(1).every(chosen) && words.every((word) => searched.get(row).includes(word));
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
  // A row that is moved loses the keyboard's focus.
  if (sorted.some((row, place) => table.tBodies[0].rows[place] !== row)) table.tBodies[0].append(...sorted);
}

function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  // The view is now the list, and no longer the finding that was last opened.
  address.hash = "";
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

// Each entry of the history remembers the link by which it was left, and Back gives that the focus again.
const links = [...document.querySelectorAll('a[href^="#"]')];
links.forEach((link, place) => link.addEventListener("click", (event) => {
  history.replaceState({ link: place }, "");
  if (link.classList.contains("back") && control(link.hash.slice(1)).closest("tr").hidden) {
    event.preventDefault();
    control("text").focus();
  }
}));

function returned() {
  restore();
  // The browser moves the focus to the address's fragment only after this event.
  const link = links[history.state?.link];
  if (link) setTimeout(() => link.focus({ preventScroll: true }));
}

async function copy(button) {
  const label = button.dataset.label ??= button.textContent;
  const figure = button.closest("figure");
  const text = button.dataset.copy ?? figure.querySelector("pre").textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    const field = figure.querySelector("textarea") ?? figure.appendChild(document.createElement("textarea"));
    Object.assign(field, { value: text, readOnly: true, rows: 6, ariaLabel: "The text to copy" });
    field.focus();
    field.select();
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
addEventListener("popstate", returned);
addEventListener("pageshow", restore);
restore();
