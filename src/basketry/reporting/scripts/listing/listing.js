// Searching and sorting a plain table.

const [search, status, body] = ["#search", "#status", "tbody"].map((s) =>
  document.querySelector(s),
);
const headings = [...document.querySelectorAll("th")];
const rows = [...body.rows];

// A word matches from its start. Each Chinese or Japanese character is a word of its own.
const spaced = (text) =>
  ` ${text.normalize("NFKD").toLowerCase()}`
    .replace(/\p{Mn}/gu, "")
    .replace(/[\u3040-\u9fff]/gu, " $& ")
    .replace(/[^\p{L}\p{N}]+/gu, " ");
const names = rows.map((row) => [...row.querySelectorAll("bdi")].map((n) => spaced(n.textContent)));

function filter() {
  const wanted = spaced(search.value).trimEnd();
  for (const [at, row] of rows.entries()) row.hidden = !names[at].some((n) => n.includes(wanted));
  const shown = rows.filter((row) => !row.hidden).length;
  const total = rows.length.toLocaleString("en");
  status.textContent = wanted && `${shown.toLocaleString("en")} of the ${total} rows here match.`;
}

function sort(heading, column) {
  const isNumber = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumber;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const order = ([a, b]) =>
    isNumber ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
  const sign = descends ? -1 : 1;
  body.append(...rows.toSorted((...pair) => sign * order(pair.map((row) => row.cells[column]))));
}

search.addEventListener("input", filter);
for (const [column, heading] of headings.entries()) {
  heading.querySelector("button").addEventListener("click", () => sort(heading, column));
}
