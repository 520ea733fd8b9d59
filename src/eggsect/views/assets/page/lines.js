// The line charts' readouts. A panel lists its runs of equal cost as [floor after the run, cost].
function setUpLines(figure, first, describe) {
  const places = data.floors + 1;
  const panels = [...figure.querySelectorAll(".panel")].map((panel) => ({
    output: panel.querySelector("output"),
    runs: JSON.parse(panel.dataset.runs),
  }));
  const pick = setUpPicker(figure.querySelector("[type=text]"), first, (floor) => {
    figure.style.setProperty("--cursor", `${(100 * (floor + 0.5)) / places}%`);
    for (const { output, runs } of panels) {
      output.textContent = `: ${runs.find(([end]) => floor < end)[1]} for ${describe(floor)}`;
    }
  });
  for (const plot of figure.querySelectorAll(".plot")) {
    plot.onpointerdown = plot.onpointermove = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      pick(Math.max(0, Math.min(Math.floor(((clientX - left) / width) * places), data.floors)));
    };
  }
}

setUpLines(byId("by-floors"), data.floors, (floors) => counted(floors, "floor"));
setUpLines(byId("by-safe-floor"), Math.round(data.floors * 0.7), (safe) => `safe floor ${commas(safe)}`);
