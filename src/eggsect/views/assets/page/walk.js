// Stepping through the plan for one safe floor.
function setUpWalk() {
  const box = byId("tree");
  const nodes = [...box.querySelectorAll("[data-at]")];
  let safe, path, step, stepped, restoreNote;

  // Scrolls only the box, so the controls stay where they are.
  function centre(element) {
    const outer = box.getBoundingClientRect();
    const inner = element.getBoundingClientRect();
    box.scrollBy(
      inner.left + inner.width / 2 - outer.left - outer.width / 2,
      inner.top + inner.height / 2 - outer.top - outer.height / 2,
    );
  }

  function lightTree() {
    const lit = nodes.filter((node) => {
      const [low, high, depth] = node.dataset.at.split(" ").map(Number);
      return node.classList.toggle("lit", low <= safe && safe <= high && depth <= step);
    });
    const note = lit.at(-1).lastElementChild;
    restoreNote?.();
    // One box stands for many drops, so its second line follows them.
    if (lit.at(-1).matches(".run")) {
      const before = note.textContent;
      restoreNote = () => (note.textContent = before);
      note.textContent = step < path.length ? `next ${commas(path[step].floor)}` : `found ${commas(safe)}`;
    }
    centre(note);
  }

  function goTo(wanted) {
    step = Math.max(0, Math.min(wanted, path.length));
    const drops = path.slice(0, step);
    const last = step ? `${outcome(drops.at(-1))}. ` : "";
    const status =
      step === path.length
        ? found(safe, drops)
        : `${last}${inDoubt(knownAfter(drops))} Next, drop from floor ${commas(path[step].floor)}.`;
    showDrops(byId("walk"), drops, status, safe);
    setUsable(byId("back"), step > 0);
    for (const id of ["step", "finish"]) setUsable(byId(id), step < path.length);
    lightTree();
  }

  function stepTo(wanted) {
    goTo(wanted);
    stepped = { safe, step };
  }

  byId("step").onclick = () => stepTo(step + 1);
  byId("back").onclick = () => stepTo(step - 1);
  byId("finish").onclick = () => stepTo(path.length);
  setUpPicker(byId("safe"), Math.round(shown.floors * 0.7), (floor) => {
    safe = floor;
    path = plannedDrops(shown, safe);
    // A slip in the field must not lose the reader's place.
    goTo(stepped?.safe === safe ? stepped.step : 0);
  });
}

setUpWalk();
