// What Python gave the page, and how to say things. The scripts are joined into one, and share these names.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const commas = new Intl.NumberFormat("en-US").format;
const counted = (n, noun) => `${commas(n)} ${noun}${Number(n) === 1 ? "" : "s"}`;
const floorSpan = (low, high) =>
  low === high ? `floor ${commas(low)}` : `floors ${commas(low)} to ${commas(high)}`;

// A cost for a sentence.
function amount(weight) {
  const cost = written(weight);
  if (data.measure === "drops") return cost === "1" ? "1 drop" : `${cost} drops`;
  return data.measure === "time" ? cost : `a cost of ${cost}`;
}

// These two follow `Wording.number` and `Wording.cost`.
function decimal(top, bottom) {
  let places = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].find((n) => (top * 10n ** BigInt(n)) % bottom === 0n);
  if (places === undefined) {
    for (places = 2; top * 10n ** BigInt(places) < 100n * bottom; ) places++;
  }
  const scale = 10n ** BigInt(places);
  const units = (2n * top * scale + bottom) / (2n * bottom);
  return commas(units / scale) + (places ? `.${String(units % scale).padStart(places, "0")}` : "");
}

function clock(top, bottom) {
  if (!top) return "0s";
  if (top < bottom) return `${decimal(1000n * top, bottom)}ms`;
  if (top >= 60n * bottom && (1000n * top) % bottom) {
    [top, bottom] = [(2n * top + bottom) / (2n * bottom), 1n];
  }
  let text = "";
  for (const [unit, seconds] of [["d", 86400n], ["h", 3600n], ["m", 60n]]) {
    if (top >= seconds * bottom) text += commas(top / (seconds * bottom)) + unit;
    top %= seconds * bottom;
  }
  return top ? `${text}${decimal(top, bottom)}s` : text;
}

// A cost of the recurrence in the user's units, shared among `parts`.
function written(weight, parts = 1n) {
  const [top, bottom] = data.unit.map(BigInt);
  return (data.measure === "time" ? clock : decimal)(weight * top, parts * bottom);
}

// What some drops, each {broke}, cost together.
const costOf = (drops) => written(drops.reduce((sum, { broke }) => sum + (broke ? BREAKS : SURVIVES), 0n));

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  return Object.assign(element, { className, textContent: text });
}
