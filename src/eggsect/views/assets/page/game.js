// The game, whose opponent gives whichever answer leaves the dearer worst case.
function setUpGame(shown) {
  const section = byId("game");
  const guess = byId("guess");
  const best = amount(worstOf(shown.eggs, shown.floors));
  let drops = [];
  let over;

  function show() {
    const known = knownAfter(shown, drops);
    const slip = drops.find((drop) => drop.better);
    const target = `This plan takes ${best} at worst.`;
    over = known.low === known.high || !known.eggs;
    let status = `${inDoubt(known)} ${target}`;
    if (known.low === known.high) {
      const ending = found(known.low, drops);
      status = slip ? `You lose. ${ending} ${target}` : `You win! ${ending} Nobody can do better.`;
    } else if (over) {
      status = `You lose: no eggs are left, and the safe floor could be ${commas(known.low)} to ${commas(known.high)}.`;
    }
    showDrops(section, shown, drops, status);
    const advice = section.querySelector(".advice");
    advice.hidden = !slip;
    advice.textContent = slip ? `Floor ${commas(slip.floor)} fell behind this plan; ${slip.better} would have matched it.` : "";
    Object.assign(guess, { value: "", readOnly: over });
    setProblem(guess, "");
    setUsable(byId("drop"), !over);
    setUsable(byId("undo"), drops.length > 0);
  }

  section.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    if (over) return;
    const { low, high, eggs } = knownAfter(shown, drops);
    const floor = readField(guess, low + 1, high, "No egg was dropped.");
    if (floor === null) return;
    const { lowest, highest } = tiedDrops(eggs, high - low);
    const drop = { floor, broke: breakIsWorse(eggs, high - low, floor - low) };
    if (floor - low < lowest || floor - low > highest) drop.better = floorSpan(low + lowest, low + highest);
    drops.push(drop);
    show();
  };
  byId("drop").onclick = (event) => {
    if (event.detail > 1) event.preventDefault(); // A double click is one drop.
    guess.focus();
  };
  section.querySelector(".building").onclick = (event) => {
    if (over) return;
    const { low, high } = knownAfter(shown, drops);
    const box = event.currentTarget.getBoundingClientRect();
    const floor = Math.ceil(((box.bottom - event.clientY) / box.height) * shown.floors);
    guess.value = commas(Math.max(low + 1, Math.min(floor, high)));
    setProblem(guess, "");
  };
  byId("undo").onclick = () => show(drops.pop());
  byId("again").onclick = () => {
    drops = [];
    show();
    guess.focus();
  };
  show();
}
