// Whole numbers as people type them, read exactly.
const MOST_DIGITS = 1000n; // So that 9^999999999 is refused before it is worked out.
const WHOLE = String.raw`(\d+|[1-9]\d{0,2}(?:[,_'\s]\d{3})+)`;
const POWER = new RegExp(String.raw`^${WHOLE} ?(?:\^|\*\*) ?${WHOLE}$`);
// A point needs an exponent, since 1.000 could be a decimal or thousands.
const DECIMAL = new RegExp(String.raw`^${WHOLE}(?:(?:\.(\d+))?e\+?(\d+))?$`, "i");

const digitsOf = (text) => BigInt(text.replace(/\D/g, ""));

function exactNumber(text) {
  if (text.length > MOST_DIGITS) return null;
  if (POWER.test(text)) {
    const [base, exponent] = text.match(POWER).slice(1).map(digitsOf);
    return BigInt(String(base).length) * exponent > MOST_DIGITS ? null : base ** exponent;
  }
  const [, whole, decimals = "", exponent = "0"] = text.match(DECIMAL) ?? [];
  if (!whole || BigInt(exponent) > MOST_DIGITS) return null;
  const units = digitsOf(whole + decimals) * 10n ** BigInt(exponent);
  const scale = 10n ** BigInt(decimals.length);
  return units % scale ? null : units / scale;
}

// The BigInt that `text` means, or null unless it is from `least` to `most`.
function wholeNumber(text, least, most) {
  const number = exactNumber(text.trim());
  return number !== null && least <= number && number <= most ? number : null;
}

// A number as a box, the address and the command all take it.
const plain = (number) => String(number).replace(/0{7,}$/, (zeros) => `e${zeros.length}`);
