// Stepping through the plan for one safe floor.
function setUpWalk(shown, hasTree) {
  let safe, path, step, stepped;

  function goTo(wanted) {
    step = Math.max(0, Math.min(wanted, path.length));
    const drops = path.slice(0, step);
    const last = step ? `${outcome(drops.at(-1))}. ` : "";
    const status =
      step === path.length
        ? found(safe, drops)
        : `${last}${inDoubt(knownAfter(shown, drops))} Next, drop from floor ${commas(path[step].floor)}.`;
    showDrops(byId("walk"), shown, drops, status, safe);
    setUsable(byId("back"), step > 0);
    for (const id of ["step", "finish"]) setUsable(byId(id), step < path.length);
    if (hasTree) lightTree(safe, path, step);
  }

  function stepTo(wanted) {
    goTo(wanted);
    stepped = { safe, step };
  }

  byId("step").onclick = () => stepTo(step + 1);
  byId("back").onclick = () => stepTo(step - 1);
  byId("finish").onclick = () => stepTo(path.length);
  setUpPicker(byId("safe"), shown.floors, Math.round(shown.floors * 0.7), (floor) => {
    safe = floor;
    path = plannedDrops(shown, safe);
    // A slip in the field must not lose the reader's place.
    goTo(stepped?.safe === safe ? stepped.step : 0);
  });
}
