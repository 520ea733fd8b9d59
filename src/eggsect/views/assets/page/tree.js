// Lighting the walk's path in the tree.
let restoreNote;

// Scrolls only the box, so the controls stay where they are.
function centre(box, element) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  box.scrollBy(
    inner.left + inner.width / 2 - outer.left - outer.width / 2,
    inner.top + inner.height / 2 - outer.top - outer.height / 2,
  );
}

function lightTree(safe, path, step) {
  const box = byId("tree");
  const lit = [...box.querySelectorAll("[data-at]")].filter((node) => {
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
  centre(box, note);
}
