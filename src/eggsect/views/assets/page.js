// Shows what Python worked out. Every best move and worst case is looked up in `data`.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const counted = (n, noun) => `${n} ${noun}${Number(n) === 1 ? "" : "s"}`;
const amount = (cost) => (data.countsDrops ? counted(cost, "drop") : `a cost of ${cost}`);
const floorSpan = (low, high) => (low === high ? `floor ${low}` : `floors ${low} to ${high}`);

const tidy = (number) => Number(number.toPrecision(12));
const dropCost = (broke) => data.dropCosts[broke ? 0 : 1];

function found(safe, drops) {
  const cost = tidy(drops.reduce((sum, { broke }) => sum + dropCost(broke), 0));
  const paid = data.countsDrops ? "" : `, at a cost of ${cost}`;
  return `The safe floor is ${safe}, found in ${counted(drops.length, "drop")}${paid}.`;
}

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  return Object.assign(element, { className, textContent: text });
}

// Unlike `disabled`, this keeps the keyboard's place on the button.
function setUsable(id, usable) {
  byId(id).setAttribute("aria-disabled", !usable);
}

// Scrolls only the box, so the controls stay where they are.
function centre(box, element) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  box.scrollBy(
    inner.left + inner.width / 2 - outer.left - outer.width / 2,
    inner.top + inner.height / 2 - outer.top - outer.height / 2,
  );
}

// What some drops, each {floor, broke}, have shown: the safe floor is from `low` to `high`.
function knownAfter(drops) {
  const known = { low: 0, high: data.floors, eggs: data.eggs ?? Infinity };
  for (const { floor, broke } of drops) {
    Object.assign(known, broke ? { high: floor - 1, eggs: known.eggs - 1 } : { low: floor });
  }
  return known;
}

function inDoubt({ low, high, eggs }) {
  const left = eggs === Infinity ? "" : `, and ${counted(eggs, "egg")} left`;
  return `Still in doubt: ${floorSpan(low + 1, high)}${left}.`;
}

function showDrops(section, drops, status, safe) {
  const { low, high } = knownAfter(drops);
  const height = (floors) => `${(100 * floors) / data.floors}%`;
  const building = section.querySelector(".building");
  const list = section.querySelector(".drops");
  building.replaceChildren();
  list.replaceChildren();
  add(building, "div", "cleared").style.height = height(low);
  add(building, "div", "ruled-out").style.height = height(data.floors - high);
  add(building, "div", "storeys").style.setProperty("--storey", height(Math.ceil(data.floors / 40)));
  if (safe !== undefined) {
    const truth = add(building, "div", "mark truth");
    truth.style.bottom = height(safe);
    add(truth, "span").innerText = `safe\n${safe}`;
  }
  drops.forEach(({ floor, broke, note = "" }, number) => {
    const mark = add(building, "div", broke ? "mark broke" : "mark");
    mark.style.bottom = height(floor - 0.5);
    if (number === drops.length - 1) add(mark, "span", "egg", floor);
    add(list, "li", broke ? "broke" : "", `Floor ${floor}: ${broke ? "breaks" : "survives"}${note}`);
  });
  list.hidden = !drops.length;
  list.scrollTop = list.scrollHeight;
  section.querySelector(".status").textContent = status;
}

function setUpWalk() {
  const nodes = [...document.querySelectorAll("#tree [data-at]")];
  let safe, path, step;

  function goTo(wanted) {
    step = Math.max(0, Math.min(wanted, path.length));
    const drops = path.slice(0, step);
    const status =
      step === path.length
        ? found(safe, drops)
        : `${inDoubt(knownAfter(drops))} Next, drop from floor ${path[step].floor}.`;
    showDrops(byId("walk"), drops, status, safe);
    setUsable("back", step > 0);
    for (const id of ["step", "finish"]) setUsable(id, step < path.length);
    const lit = nodes.filter((node) => {
      const [low, high, depth] = node.dataset.at.split(" ").map(Number);
      return node.classList.toggle("lit", low <= safe && safe <= high && depth <= step);
    });
    centre(byId("tree"), lit.at(-1).lastElementChild);
  }

  function choose(floor) {
    safe = Math.max(0, Math.min(Math.round(floor), data.floors));
    byId("safe").value = byId("safe-slider").value = safe;
    path = [];
    for (let at = data.firstDrop; at !== null; at = data.nextDrops[at][at > safe ? 0 : 1]) {
      path.push({ floor: at, broke: at > safe });
    }
    goTo(0);
  }

  for (const input of [byId("safe"), byId("safe-slider")]) {
    input.oninput = () => input.value === "" || choose(input.valueAsNumber);
  }
  byId("step").onclick = () => goTo(step + 1);
  byId("back").onclick = () => goTo(step - 1);
  byId("finish").onclick = () => goTo(path.length);
  choose(data.floors * 0.7);
}

function cellAt(eggs, floors) {
  if (!floors) return { cost: "0" };
  const row = data.table[Math.min(eggs, data.table.length) - 1];
  const [cost, lowest, highest, breaksFrom] = row[floors];
  return { cost: data.costs[cost], lowest, highest, breaksFrom };
}

function setUpGame() {
  const section = byId("game");
  const guess = byId("guess");
  const best = amount(cellAt(data.eggs ?? Infinity, data.floors).cost);
  let drops = [];
  let over;

  function show() {
    const known = knownAfter(drops);
    const slip = drops.find((drop) => drop.kept);
    const ending = found(known.low, drops);
    over = known.low === known.high || !known.eggs;
    let status = `${inDoubt(known)} ${slip ? "The best possible was" : "Aim for"} ${best}${drops.length ? " in all" : ""}.`;
    if (known.low === known.high) {
      status = slip ? `You lose. ${ending} The best possible was ${best}.` : `You win! ${ending} Nobody can do better.`;
    } else if (over) {
      status = `You lose: no eggs are left, and the safe floor could be ${known.low} to ${known.high}.`;
    }
    showDrops(section, drops, status);
    const advice = section.querySelector(".advice");
    advice.hidden = !slip;
    advice.textContent = slip ? `Floor ${slip.floor} lost the optimum; ${slip.kept} would have kept it.` : "";
    Object.assign(guess, { min: known.low + 1, max: known.high, value: "", readOnly: over });
    setUsable("drop", !over);
    setUsable("undo", drops.length > 0);
  }

  section.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    if (over) return;
    const { low, high, eggs } = knownAfter(drops);
    const { lowest, highest, breaksFrom } = cellAt(eggs, high - low);
    const floor = guess.valueAsNumber;
    const drop = { floor, broke: floor - low >= breaksFrom };
    if (floor - low < lowest || floor - low > highest) {
      drop.kept = floorSpan(low + lowest, low + highest);
      drop.note = ` (better: ${drop.kept})`;
    }
    drops.push(drop);
    show();
  };
  section.querySelector(".building").onclick = (event) => {
    if (over) return;
    const box = event.currentTarget.getBoundingClientRect();
    const floor = Math.ceil(((box.bottom - event.clientY) / box.height) * data.floors);
    guess.value = Math.max(guess.min, Math.min(floor, guess.max));
  };
  byId("undo").onclick = () => show(drops.pop());
  byId("again").onclick = () => show((drops = []));
  show();
}

function setUpTable() {
  const section = byId("table");
  const table = section.querySelector("table");
  const heading = add(table, "tr");
  add(heading, "th", "", "floors");
  for (let floors = 0; floors <= data.floors; floors++) add(heading, "th", "", floors).scope = "col";
  data.table.forEach((cells, row) => {
    const line = add(table, "tr");
    add(line, "th", "", counted(row + 1, "egg")).scope = "row";
    cells.forEach((_, floors) => add(line, "td", "", cellAt(row + 1, floors).cost));
  });
  const element = (eggs, floors) => (eggs ? table.rows[eggs].cells[floors + 1] : null);
  let picked;

  function pick(eggs, floors) {
    picked = { eggs, floors };
    for (const cell of table.querySelectorAll("td:not([class=''])")) {
      cell.className = "";
      cell.removeAttribute("tabindex");
    }
    const { lowest, highest: x } = cellAt(eggs, floors);
    let status = "With no floors there is nothing to find.";
    if (floors) {
      for (let tried = 1; eggs > 1 && tried <= floors; tried++) {
        element(eggs - 1, tried - 1).className = element(eggs, floors - tried).className = "considered";
      }
      if (eggs > 1) element(eggs - 1, x - 1).className = "from-break";
      element(eggs, floors - x).className = "from-survival";
      const describe = (k, n) => `${counted(k, "egg")} and ${counted(n, "floor")} take ${amount(cellAt(k, n).cost)}`;
      const others = lowest < x ? ` Any of ${floorSpan(lowest, x)} does as well.` : "";
      const price = (broke) => (data.countsDrops ? "" : `the drop costs ${tidy(dropCost(broke))}, and then `);
      const rule = data.countsDrops ? "plus the worse of two cells" : "and the dearer of its two outcomes";
      status =
        `${describe(eggs, floors)}: one drop from floor ${x}, ${rule}. ` +
        `If it breaks, ${price(true)}${describe(eggs - 1, x - 1)}. ` +
        `If it survives, ${price(false)}${describe(eggs, floors - x)}.${others}`;
    }
    section.querySelector(".status").textContent = status;
    return Object.assign(element(eggs, floors), { className: "picked", tabIndex: 0 });
  }

  table.onclick = ({ target }) => {
    if (target.tagName === "TD") pick(target.parentNode.rowIndex, target.cellIndex - 1).focus();
  };
  table.onkeydown = (event) => {
    const move = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      Home: [0, -Infinity], End: [0, Infinity],
    }[event.key];
    if (!move) return;
    event.preventDefault();
    const eggs = Math.max(1, Math.min(picked.eggs + move[0], data.table.length));
    pick(eggs, Math.max(0, Math.min(picked.floors + move[1], data.floors))).focus();
  };
  // A small cell first, so that its sources are in view.
  pick(Math.min(2, data.table.length), Math.min(4, data.floors));
}

setUpWalk();
if (data.table) {
  setUpGame();
  setUpTable();
}
