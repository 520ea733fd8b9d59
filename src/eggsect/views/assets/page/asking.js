// Which building to show. The boxes write it in the address, and the page follows the address,
// so that a link and Back work.
const LIMIT = 10n ** BigInt(data.maxPower);
const UNLIMITED = /^(unlimited|inf|infinite|infinity|∞|)$/i;

// {building}, or else the {name} of the text at fault and what is {wanted} there.
function readBuilding(eggsText, floorsText) {
  const range = (least) => `a whole number from ${least} to 10^${data.maxPower}`;
  const eggs = wholeNumber(eggsText, 1n, LIMIT);
  const floors = wholeNumber(floorsText, 0n, LIMIT);
  if (eggs === null && !UNLIMITED.test(eggsText.trim())) {
    return { name: "eggs", wanted: `Eggs must be ${range(1)}, or “unlimited”.` };
  }
  if (floors === null) {
    return { name: "floors", wanted: `Floors must be ${range(0)}, written like 50, 1,000, 1e6 or 10^18.` };
  }
  return { building: { eggs, floors } };
}

function readAddress() {
  const fragment = location.hash.slice(1);
  if (!fragment || byId(fragment)) return { building: OWN };
  const parts = new URLSearchParams(fragment);
  if ([...parts.keys()].sort().join() !== "eggs,floors") {
    return { wanted: "It should end like #eggs=3&floors=50." };
  }
  return readBuilding(parts.get("eggs"), parts.get("floors"));
}

function setUpAsking() {
  const form = byId("ask");
  const boxes = [byId("eggs"), byId("floors")];
  const textOf = (number) => (number === null ? "unlimited" : number > LIMIT ? "" : plain(number));
  const textsOf = ({ eggs, floors }) => [eggs, floors].map(textOf);
  let current;

  function complain(problem, name) {
    byId("ask-problem").textContent = problem && `${problem} The page still shows: ${byId("title").textContent}.`;
    for (const box of boxes) box.setAttribute("aria-invalid", box.id === name);
  }

  function followAddress() {
    const { building = current ?? OWN, wanted } = readAddress();
    if (!current || !same(building, current)) showBuilding((current = building));
    textsOf(current).forEach((text, number) => (boxes[number].value = text));
    complain(wanted ? `The address can't be read. ${wanted}` : "");
  }

  function followBoxes() {
    const { building, name, wanted } = readBuilding(...boxes.map((box) => box.value));
    if (!building) return complain(wanted, name);
    if (!same(building, current) || readAddress().wanted) {
      const [eggs, floors] = textsOf(building);
      location.hash = new URLSearchParams({ eggs, floors });
    }
    followAddress();
  }

  // Applying a box as it is left would end the game, so the page only says that it lags behind.
  form.oninput = () => {
    const edited = textsOf(current).some((text, number) => text !== boxes[number].value);
    complain(edited ? "Press Enter or Solve when you are ready." : "");
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    followBoxes();
  };
  window.onhashchange = followAddress;
  form.hidden = false;
  followAddress();
}

setUpAsking();
