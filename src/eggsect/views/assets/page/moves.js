// The recurrence, for buildings small enough to draw. Eggs and floors are plain numbers here, and
// unlimited eggs are Infinity. Costs stay BigInts.

// One egg for each floor is as good as unlimited.
const stage = (eggs, floors) => [BigInt(Math.min(eggs, floors)), BigInt(floors)];
const worstOf = (eggs, floors) => (floors && !eggs ? Infinity : worstCost(...stage(eggs, floors)));
const plannedDrop = (eggs, floors) => Number(bestDrop(...stage(eggs, floors)));

// The first drops from `lowest` to `highest` all keep to the least worst case.
function tiedDrops(eggs, floors) {
  const [k, n] = stage(eggs, floors);
  const worst = worstCost(k, n);
  return {
    lowest: Number(max(1n, n - floorsCovered(k, worst - SURVIVES))),
    highest: Number(min(n, 1n + floorsCovered(k - 1n, worst - BREAKS))),
  };
}

function breakIsWorse(eggs, floors, floor) {
  return worstOf(eggs - 1, floor - 1) >= worstOf(eggs, floors - floor) + SURVIVES - BREAKS;
}

// The plan's drops, each {floor, broke}, when the safe floor is `safe`.
function plannedDrops({ eggs, floors }, safe) {
  const drops = [];
  for (let low = 0, high = floors; low < high; ) {
    const floor = low + plannedDrop(eggs, high - low);
    drops.push({ floor, broke: floor > safe });
    if (floor > safe) [eggs, high] = [eggs - 1, floor - 1];
    else low = floor;
  }
  return drops;
}

// What finding every safe floor costs, added up.
function totalCost(eggs, floors) {
  if (!floors) return 0n;
  const floor = plannedDrop(eggs, floors);
  const here = BigInt(floor) * BREAKS + BigInt(floors + 1 - floor) * SURVIVES;
  return here + totalCost(eggs - 1, floor - 1) + totalCost(eggs, floors - floor);
}

// The least worst case for each building from no floors up to `floors`.
function worstByFloors(eggs, floors) {
  const row = [0n];
  while (row.length <= floors) {
    const worst = worstOf(eggs, row.length);
    const last = Math.min(Number(floorsCovered(BigInt(eggs), worst)), floors);
    while (row.length <= last) row.push(worst);
  }
  return row;
}
