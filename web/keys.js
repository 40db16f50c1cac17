// A browser's key events, named as src/app/viewer/input/keys.h names keys.

/** @type {Record<string, string>} */
const NAMES = { " ": "Space", Escape: "Esc", PageUp: "PgUp", PageDown: "PgDn" };
const UNTYPED = /^(Arrow.+|F\d+|Page.+|Escape|Enter|Tab|Backspace|Delete|Home|End)$/;

/** @type {Record<string, string>} */
const US_PUNCTUATION = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };

/**
 * A letter of another alphabet goes by what a US keyboard has in its place.
 * @param {KeyboardEvent} event
 */
function latinKey({ key, code, shiftKey }) {
  if (!/^\P{ASCII}$/u.test(key)) return key;
  return /^Key(.)$/.exec(code)?.[1] ?? US_PUNCTUATION[code]?.[Number(shiftKey)] ?? key;
}

/**
 * @param {KeyboardEvent} event
 * @returns {{name: string, typed: string} | null} null for a key that is never the window's
 */
export function keyOf(event) {
  const isCharacter = [...event.key].length === 1;
  // Command with Y or an arrow is a Mac browser's history.
  if ((!isCharacter && !UNTYPED.test(event.key)) || (event.metaKey && !/^[sz]$/i.test(event.key))) {
    return null;
  }
  // AltGr, and a Mac's Option, type punctuation such as ] on many layouts.
  const composes =
    event.getModifierState("AltGraph") || (event.altKey && /^[[\]{}]$/.test(event.key));
  const hasCtrl = (event.ctrlKey || event.metaKey) && !composes;
  const hasAlt = event.altKey && !composes;
  const key = composes ? event.key : latinKey(event);
  const isLetter = /^[a-z]$/i.test(key);
  const name = NAMES[key] ?? (isLetter ? key.toUpperCase() : key.replace("Arrow", ""));
  const hasShift = event.shiftKey && (isLetter || !isCharacter);
  return {
    name: (hasAlt ? "Alt+" : "") + (hasCtrl ? "Ctrl+" : "") + (hasShift ? "Shift+" : "") + name,
    typed: isCharacter && !hasCtrl && !hasAlt ? event.key : "",
  };
}
