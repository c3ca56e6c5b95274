"use strict";

for (const select of document.querySelectorAll("select.case")) {
  const show = () => {
    for (const cases of select.closest("section").querySelectorAll(".cases")) {
      [...cases.children].forEach((part, i) => (part.hidden = i !== select.selectedIndex));
    }
  };
  select.addEventListener("change", show);
  show(); // A browser may have restored an earlier choice.
}

// Code is highlighted when it is first opened. Prism escapes the text that it is given.
document.addEventListener("toggle", (event) => {
  for (const code of event.target.querySelectorAll(":scope > .code[data-language]")) {
    const { language } = code.dataset;
    for (const line of code.children) {
      line.innerHTML = Prism.highlight(line.textContent, Prism.languages[language], language);
    }
    delete code.dataset.language;
  }
}, true);

function sortKey(cell) {
  if (cell.dataset.key) return Number(cell.dataset.key);
  if (cell.className === "words") return cell.textContent;
  const [, number, prefix] = cell.textContent.match(/^([-+\d.e]+)(?: ([kMGTPE]))?/) ?? [];
  return Number(number) * 1000 ** (prefix ? 1 + "kMGTPE".indexOf(prefix) : 0);
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
  // Rows without a figure go last either way.
  keyed.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * ((a > b) - (a < b)));
  body.append(...keyed.map(([, row]) => row));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("th")) sortBy(event.target);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("th")) sortBy(target);
  if (!target.matches("button")) return;
  // It stays selected where a page may not write to the clipboard.
  getSelection().selectAllChildren(target.nextElementSibling);
  navigator.clipboard?.writeText(target.nextElementSibling.textContent).catch(() => {});
});
