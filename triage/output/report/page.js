const table = document.getElementById("findings");
const rows = [...table.tBodies[0].rows];
const control = (name) => document.getElementById(name);

function filter() {
  const text = control("text").value.trim().toLowerCase();
  for (const row of rows) {
    const chosen = ["kind", "target", "status"].every((name) => ["", row.dataset[name]].includes(control(name).value));
    row.hidden = !(chosen && row.textContent.toLowerCase().includes(text));
  }
  control("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const order = new Intl.Collator("en", { numeric: true });
  const text = (row) => row.cells[heading.cellIndex].textContent;
  for (const row of rows.sort((a, b) => sign * order.compare(text(a), text(b)))) table.tBodies[0].append(row);
}

control("filters").addEventListener("input", filter);
for (const heading of table.tHead.rows[0].cells) heading.firstChild.addEventListener("click", () => sortBy(heading));
filter();
