// The bar chart's readout.
for (const row of document.querySelectorAll(".bars tr")) {
  const read = () => {
    for (const other of row.parentNode.children) other.classList.toggle("read", other === row);
    document.querySelector("#by-eggs output").textContent = row.dataset.reading;
  };
  for (const event of ["pointermove", "pointerdown", "focus"]) row.addEventListener(event, read);
  row.onkeydown = (event) => {
    const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
    if (next) event.preventDefault();
    next?.focus();
  };
  if (row.matches(".ours")) read();
}
