// The line charts' readouts. A panel lists its runs of equal cost as [floor after the run, cost].
function setUpLines(figure, floors, first, describe) {
  const places = floors + 1;
  const panels = [...figure.querySelectorAll(".panel")].map((panel) => ({
    output: panel.querySelector("output"),
    runs: JSON.parse(panel.dataset.runs),
  }));
  let chosen;

  function read(floor) {
    figure.style.setProperty("--cursor", `${(100 * (floor + 0.5)) / places}%`);
    for (const { output, runs } of panels) {
      output.textContent = `: ${runs.find(([end]) => floor < end)[1]} for ${describe(floor)}`;
    }
  }

  function floorAt({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(Math.floor(((clientX - left) / width) * places), floors));
  }

  const field = figure.querySelector("[type=text]");
  const choose = setUpPicker(field, floors, first, (floor) => read((chosen = floor)));
  // A passing pointer only reads. A finger that scrolls the page sends no pointerup.
  for (const plot of figure.querySelectorAll(".plot")) {
    plot.onpointermove = (event) => read(floorAt(event));
    plot.onpointerleave = () => read(chosen);
    plot.onpointerup = (event) => choose(floorAt(event));
  }
}

if (byId("by-floors")) {
  const floors = Number(data.floors);
  setUpLines(byId("by-floors"), floors, floors, (height) => counted(height, "floor"));
  setUpLines(byId("by-safe-floor"), floors, Math.round(floors * 0.7), (safe) => `safe floor ${commas(safe)}`);
}
