// The page's address holds the options of `quadrille view`.

/** These grow long, so they go after the #, which no server sees or limits. */
const IN_FRAGMENT = ["view", "edits"];
/** The program writes these afresh for each link. Any other stays while its scene does. */
const WRITTEN = "scene step paused against lesson verify theme bare view edits".split(" ");
/** These say how to read a file, so they stay while one is open. */
const FOR_FILES = "columns encoding quotes layer solid costs level".split(" ");
/** What sites add to a link that is shared on them. */
const TRACKING = /^(utm_.*|fbclid|gclid)$/;

/** @typedef {[name: string, value: string]} Option */

/**
 * @param {Location} address
 * @returns {Option[]}
 */
export function optionsOf(address) {
  const fragment = address.hash.includes("=") ? address.hash.slice(1) : "";
  return [...new URLSearchParams(address.search), ...new URLSearchParams(fragment)].filter(
    ([name]) => name !== "" && !TRACKING.test(name),
  );
}

/** @param {Option[]} options */
export function wordsOf(options) {
  const scenes = options.filter(([name]) => name === "scene").map(([, value]) => value);
  const flags = options
    .filter(([name]) => name !== "scene")
    .map(([name, value]) => (value === "" ? `--${name}` : `--${name}=${value}`));
  return [...flags, "--", ...scenes];
}

/** @param {Option[]} options */
function encode(options) {
  /** @param {string} text */
  const escape = (text) => encodeURIComponent(text).replace(/%(2C|3A|3B)/g, decodeURIComponent);
  return options.map(([name, value]) => name + (value && `=${escape(value)}`)).join("&");
}

/**
 * @param {string} lines NAME=VALUE each
 * @param {Option[]} opened those that the scene was opened with
 */
export function linkOf(lines, opened) {
  /** @type {Option[]} */
  const written = [...lines.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]);
  const replaced = new Set([...WRITTEN, ...written.map(([name]) => name)]);
  const options = [...written, ...opened.filter(([name]) => !replaced.has(name))];
  const link = new URL(location.href);
  link.search = encode(options.filter(([name]) => !IN_FRAGMENT.includes(name)));
  link.hash = encode(options.filter(([name]) => IN_FRAGMENT.includes(name)));
  return link.href;
}

/**
 * The address of what no link can hold.
 * @param {Option[]} opened those that the page was opened with
 */
export function addressWithoutScene(opened) {
  return linkOf("", opened.filter(([name]) => FOR_FILES.includes(name)));
}
