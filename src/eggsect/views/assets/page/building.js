// The building and the list of drops, for the walk and the game. A drop is {floor, broke},
// and `shown` is the building's {eggs, floors}.

// What some drops have shown: the safe floor is from `low` to `high`.
function knownAfter(shown, drops) {
  const known = { low: 0, high: shown.floors, eggs: shown.eggs };
  for (const { floor, broke } of drops) {
    Object.assign(known, broke ? { high: floor - 1, eggs: known.eggs - 1 } : { low: floor });
  }
  return known;
}

const outcome = ({ floor, broke }) => `Floor ${commas(floor)}: ${broke ? "breaks" : "survives"}`;

function inDoubt({ low, high, eggs }) {
  const left = eggs === Infinity ? "" : `, with ${counted(eggs, "egg")} left`;
  return `Still in doubt: ${floorSpan(low + 1, high)}${left}.`;
}

function found(safe, drops) {
  const paid = data.measure === "drops" ? "" : `, at a cost of ${costOf(drops)}`;
  return `The safe floor is ${commas(safe)}, found in ${counted(drops.length, "drop")}${paid}.`;
}

function showDrops(section, shown, drops, status, safe) {
  const { low, high } = knownAfter(shown, drops);
  const height = (floors) => `${(100 * floors) / shown.floors}%`;
  const building = section.querySelector(".building");
  const list = section.querySelector(".drops");
  building.replaceChildren();
  list.replaceChildren();
  add(building, "div", "cleared").style.height = height(low);
  add(building, "div", "ruled-out").style.height = height(shown.floors - high);
  add(building, "div", "storeys").style.setProperty("--storey", height(Math.ceil(shown.floors / 40)));
  if (safe !== undefined) {
    const truth = add(building, "div", "mark truth");
    truth.style.bottom = height(safe);
    add(truth, "span").innerText = `safe floor\n${commas(safe)}`;
  }
  drops.forEach((drop, number) => {
    const mark = add(building, "div", drop.broke ? "mark broke" : "mark");
    mark.style.bottom = height(drop.floor - 0.5);
    if (number === drops.length - 1) add(mark, "span", "egg", commas(drop.floor));
    const note = drop.better ? ` (better: ${drop.better})` : "";
    add(list, "li", drop.broke ? "broke" : "", `${commas(number + 1)}. ${outcome(drop)}${note}`);
  });
  section.querySelector(".status").textContent = status;
}
