// Fields for floors. They are text, since a number field would read "2,5" as 25.

// Unlike `disabled`, this keeps the keyboard's place on the button.
function setUsable(button, usable) {
  button.setAttribute("aria-disabled", !usable);
}

function setProblem(field, message) {
  byId(`${field.id}-problem`).textContent = message;
  field.setAttribute("aria-invalid", Boolean(message));
}

// The field's number; or null, with a message that ends in `consequence`.
function readField(field, least, most, consequence) {
  const number = wholeNumber(field.value, least, most);
  const wanted = least === most ? commas(least) : `a whole number from ${commas(least)} to ${commas(most)}`;
  setProblem(field, number === null ? `Type ${wanted}. ${consequence}` : "");
  return number === null ? null : Number(number);
}

// A browser refills fields after Back without telling the page, so the page keeps them itself.
function remembered(field, floors, floor) {
  const key = `${location.pathname} ${floors} ${field.id}`;
  try {
    if (floor !== undefined) sessionStorage.setItem(key, floor);
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null; // Storage is blocked, so the page starts afresh.
  }
}

// Keeps a field, its slider and `show` on one floor, from 0 to `floors`. Returns a function that sets it.
function setUpPicker(field, floors, first, show) {
  const slider = field.parentNode.querySelector("[type=range]");
  let settled;

  function use(floor) {
    slider.value = floor;
    remembered(field, floors, floor);
    show(floor);
  }

  function settle(floor) {
    settled = floor;
    field.value = commas(floor);
    setProblem(field, "");
    use(floor);
  }

  // "2.5" is typed by way of "2", so a bad entry goes back to the floor from before the typing.
  const typed = () => readField(field, 0, floors, `It is still ${commas(settled)}.`);
  field.oninput = () => {
    use(typed() ?? settled);
    if (!field.value) setProblem(field, "");
  };
  field.onchange = () => (settled = typed() ?? settled);
  slider.oninput = () => settle(slider.valueAsNumber);
  slider.max = floors;
  settle(remembered(field, floors) ?? first);
  return settle;
}
