// Showing one building: its {eggs, floors} are BigInts, and unlimited eggs are null.
const MAX_FLOORS = data.maxFloors;

// The building that the file was written for. Only it has a tree, a comparison and charts.
const OWN = { eggs: data.eggs && BigInt(data.eggs), floors: BigInt(data.floors) };
const OWN_WORDS = ["title", "headline", "first-drop"].map((id) => [id, byId(id).textContent]);

const same = (one, other) => one.eggs === other.eggs && one.floors === other.floors;

// The building as the walk, the game and the table take it, or null if they can't.
function drawable({ eggs, floors }) {
  if (!floors || floors > MAX_FLOORS) return null;
  return { eggs: eggs === null || eggs > MAX_FLOORS ? Infinity : Number(eggs), floors: Number(floors) };
}

function wordsFor({ eggs, floors }) {
  const usable = min(eggs ?? floors, floors);
  const worst = worstCost(usable, floors);
  let headline = `${data.measure === "cost" ? `cost ${written(worst)}` : amount(worst)} at worst`;
  if (floors <= MAX_FLOORS) {
    headline += `, ${written(totalCost(Number(usable), Number(floors)), floors + 1n)} on average`;
  } else {
    headline += " (too many floors for this page to work out the average)";
  }
  return [
    ["title", `${eggs === null ? "Unlimited eggs" : counted(eggs, "egg")}, ${counted(floors, "floor")}${data.costs}`],
    ["headline", headline],
    ["first-drop", floors ? `The first drop is from floor ${commas(bestDrop(usable, floors))}.` : ""],
  ];
}

function commandFor({ eggs, floors }) {
  const size = `${eggs === null ? "" : ` --eggs ${plain(eggs)}`} --floors ${plain(floors)}`;
  return `eggsect plan${size}${data.costFlags} -o new-plan.html`;
}

function showBuilding(building) {
  const own = same(building, OWN);
  const shown = drawable(building);
  // Python's own words, since its buildings can be taller than the boxes allow.
  for (const [id, text] of own ? OWN_WORDS : wordsFor(building)) byId(id).textContent = text;
  document.title = `${byId("title").textContent}: the egg dropping puzzle`;

  for (const part of document.querySelectorAll(".own")) part.hidden = !own;
  for (const notice of document.querySelectorAll(".not-own")) {
    notice.hidden = own;
    notice.querySelector(".asked").textContent = byId("title").textContent;
    notice.querySelector("code").textContent = commandFor(building);
  }
  byId("no-floors").hidden = building.floors > 0n;
  byId("too-tall").hidden = building.floors <= MAX_FLOORS;
  byId("playable").hidden = !shown;
  if (shown) {
    setUpWalk(shown, own);
    setUpGame(shown);
    setUpTable(shown);
  }
}
