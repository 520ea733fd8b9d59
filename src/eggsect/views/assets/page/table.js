// The table of worst cases, and where each cell comes from.
const MAX_CELLS = 13_000;

// A row of worst cases for each number of eggs, and why there are no more rows.
function tableRows({ eggs, floors }) {
  const rows = [];
  while (rows.length < eggs) {
    if ((rows.length + 1) * (floors + 1) > MAX_CELLS) {
      return { rows, reason: `more would take it over ${commas(MAX_CELLS)} cells` };
    }
    rows.push(worstByFloors(rows.length + 1, floors));
    const repeats = rows.at(-2)?.every((worst, n) => worst === rows.at(-1)[n]);
    if (repeats && rows.length < eggs) return { rows, reason: "more would change no cell" };
  }
  return { rows, reason: "that is all this plan has" };
}

function fillTable(table, rows, first, last) {
  const texts = new Map(); // Most cells repeat a cost, and writing one is slow.
  table.replaceChildren();
  const heading = add(table, "tr");
  add(heading, "th", "", "floors");
  for (let floors = first; floors <= last; floors++) add(heading, "th", "", commas(floors)).scope = "col";
  rows.forEach((row, number) => {
    const line = add(table, "tr");
    add(line, "th", "", counted(number + 1, "egg")).scope = "row";
    for (const worst of row.slice(first, last + 1)) {
      if (!texts.has(worst)) texts.set(worst, written(worst));
      add(line, "td", "", texts.get(worst));
    }
  });
}

function explainCell(eggs, floors) {
  if (!floors) return "With no floors there is nothing to find.";
  const x = plannedDrop(eggs, floors);
  const { lowest, highest } = tiedDrops(eggs, floors);
  const describe = (k, n) => `${counted(k, "egg")} and ${counted(n, "floor")} take ${amount(worstOf(k, n))}`;
  const counting = data.measure === "drops";
  const price = (broke) => (counting ? "" : `the drop costs ${costOf([{ broke }])}, and then `);
  const rule = counting ? "plus the worse of two cells" : "and the dearer of its two outcomes";
  const broken = eggs > 1 ? describe(eggs - 1, x - 1) : "no floor is left in doubt";
  const tie =
    ` First drops from ${floorSpan(lowest, highest)} tie at worst, and this plan takes floor ${commas(x)}: ` +
    "of those that are also best on average, it is nearest the middle.";
  return (
    `${describe(eggs, floors)}: one drop from floor ${commas(x)}, ${rule}. ` +
    `If it breaks, ${price(true)}${broken}. ` +
    `If it survives, ${price(false)}${describe(eggs, floors - x)}.` +
    (lowest < highest ? tie : "")
  );
}

function setUpTable(shown) {
  const section = byId("table");
  const table = section.querySelector(".cells");
  const cards = section.querySelector(".sources");
  const { rows, reason } = tableRows(shown);
  const element = (eggs, floors) => table.rows[eggs].cells[floors + 1];
  let picked;

  // A source can be hundreds of columns away, so a card under the table repeats it.
  function mark(name, title, eggs, floors) {
    const card = cards.querySelector(`.${name}`);
    card.replaceChildren();
    add(card, "span", "", title);
    add(card, "b", "", written(worstOf(eggs, floors)));
    add(card, "span", "", `${counted(eggs, "egg")}, ${counted(floors, "floor")}`);
    card.hidden = false;
    card.onclick = () => eggs && moveTo(eggs, floors);
    if (card.tagName === "BUTTON") setUsable(card, eggs > 0);
    if (eggs) element(eggs, floors).className = name;
  }

  function pick(eggs, floors) {
    picked = { eggs, floors };
    for (const cell of table.querySelectorAll("td:not([class=''])")) {
      cell.className = "";
      cell.removeAttribute("tabindex");
    }
    for (const card of cards.children) card.hidden = true;
    for (let tried = 1; eggs > 1 && tried <= floors; tried++) {
      element(eggs - 1, tried - 1).className = element(eggs, floors - tried).className = "considered";
    }
    if (floors) {
      const floor = plannedDrop(eggs, floors);
      mark("from-break", "If it breaks", eggs - 1, floor - 1);
      mark("from-survival", "If it survives", eggs, floors - floor);
    }
    mark("picked", "Picked", eggs, floors);
    element(eggs, floors).tabIndex = 0;
    section.querySelector(".status").textContent = explainCell(eggs, floors);
  }

  // The browser's own scrolling would leave the cell under the sticky headings.
  function moveTo(eggs, floors) {
    pick(eggs, floors);
    const box = table.parentNode;
    const cell = element(eggs, floors);
    const at = cell.getBoundingClientRect();
    const corner = table.rows[0].cells[0].getBoundingClientRect();
    box.scrollBy(
      Math.min(at.left - corner.right, Math.max(0, at.right - corner.left - box.clientWidth)),
      Math.min(at.top - corner.bottom, Math.max(0, at.bottom - corner.top - box.clientHeight)),
    );
    cell.focus({ preventScroll: true });
    for (const part of [cards, box]) part.scrollIntoView({ block: "nearest" });
  }

  table.onclick = ({ target }) => {
    if (target.tagName === "TD") moveTo(target.parentNode.rowIndex, target.cellIndex - 1);
  };
  table.onkeydown = (event) => {
    const move = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      Home: [0, -Infinity], End: [0, Infinity],
    }[event.key];
    if (!move || event.altKey || event.metaKey) return; // With those, an arrow is Back or Forward.
    event.preventDefault();
    const eggs = Math.max(1, Math.min(picked.eggs + move[0], rows.length));
    moveTo(eggs, Math.max(0, Math.min(picked.floors + move[1], shown.floors)));
  };

  // Paper can't scroll, so it gets the table in bands of about 70 characters.
  window.onbeforeprint = () => {
    const bands = section.querySelector(".bands");
    const texts = [commas(shown.floors), ...[...new Set(rows.flat())].map((worst) => written(worst))];
    const longest = Math.max(...texts.map((text) => text.length));
    const columns = Math.max(1, Math.floor(70 / (longest + 1)));
    bands.replaceChildren();
    for (let first = 0; first <= shown.floors; first += columns) {
      const band = add(bands, "table");
      fillTable(band, rows, first, Math.min(first + columns - 1, shown.floors));
      for (const cell of band.querySelectorAll("td")) {
        cell.className = element(cell.parentNode.rowIndex, first + cell.cellIndex - 1).className;
      }
    }
  };

  fillTable(table, rows, 0, shown.floors);
  table.parentNode.scrollTo(0, 0);
  section.querySelector(".stop").textContent = `The table stops at ${counted(rows.length, "egg")}, because ${reason}.`;
  // A small cell first, so that its sources are in view.
  pick(Math.min(2, rows.length), Math.min(4, shown.floors));
}
