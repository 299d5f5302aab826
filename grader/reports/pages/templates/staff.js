"use strict";
const table = document.querySelector("#students table");
const search = document.getElementById("search");
const show = document.getElementById("show");
const headings = [...table.tHead.rows[0].cells];

// Lower case and no accents, so that "zoe" finds "Zoë".
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...table.tBodies[0].rows].map((row) => ({
  row,
  text: fold([...row.cells].map((cell) => cell.textContent).join(" ") + " " + row.dataset.also),
  codes: [...row.querySelectorAll("code")].map((code) => code.textContent),
}));
const codes = new Set(students.flatMap((student) => student.codes));

function filter() {
  const words = fold(search.value).split(/\s+/);
  let shown = 0;
  for (const student of students) {
    // A whole code finds that finding alone, and not the longer codes that contain it.
    const has = (word) => (codes.has(word) ? student.codes.includes(word) : student.text.includes(word));
    const wanted = !show.value || student.row.dataset.is.split(" ").includes(show.value);
    student.row.hidden = !(wanted && words.every(has));
    if (!student.row.hidden) shown += 1;
  }
  document.getElementById("count").textContent = `Showing ${shown} of ${students.length}.`;
}

function sort(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = heading.classList.contains("number")
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => collator.compare(a.textContent, b.textContent);
  const column = heading.cellIndex;
  students.sort((a, b) => sign * compare(a.row.cells[column], b.row.cells[column]));
  table.tBodies[0].append(...students.map((student) => student.row));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

for (const heading of headings) heading.addEventListener("click", () => sort(heading));
for (const link of document.querySelectorAll("[data-code]")) {
  link.addEventListener("click", () => {
    search.value = link.dataset.code;
    show.value = "";
    filter();
  });
}
search.addEventListener("input", filter);
show.addEventListener("input", filter);
// Coming back from a student's page, the browser restores the search but not the rows.
window.addEventListener("pageshow", filter);
document.getElementById("filters").hidden = false;
