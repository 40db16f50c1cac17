// Joins the program to the page: frames, keys, files, the address and the text form.
import { addressWithoutScene, linkOf, optionsOf, wordsOf } from "./address.js";
import { Folder } from "./files.js";
import { keyOf } from "./keys.js";
import { startProgram, State } from "./program.js";

/** @typedef {import("./program.js").Program} Program */

const ANNOUNCEMENTS_KEPT = 200; // lines: enough for the help
const REFRESH_MS = 500; // of the address, and of the text form while the world moves
const FINGER_TEXT_SIZE = 1.375;
const ROOMY_WIDTH = 700; // points, which hold the buttons to save and to undo

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
const options = optionsOf(location);
let state = 0;

/** @param {string} line */
function announce(line) {
  if (line === "") return;
  const log = part("announcements");
  log.append(Object.assign(document.createElement("p"), { textContent: line }));
  if (log.childElementCount > ANNOUNCEMENTS_KEPT) log.firstElementChild?.remove();
}

/** @param {boolean} isShown */
function showTextPanel(isShown) {
  part("text-panel").classList.toggle("unseen", !isShown);
  part("show-text").setAttribute("aria-pressed", String(isShown));
}

/**
 * @param {Program} program
 * @param {boolean} hasStep
 * @returns {string} empty if there can be none
 */
function linkTo(program, hasStep) {
  const lines = program.link(hasStep);
  return lines && linkOf(lines, state & State.firstInput ? options : []);
}

/** @param {Program} program */
async function copyLink(program) {
  const link = linkTo(program, true);
  if (link === "") {
    program.say(`No link: ${program.error()}. Ctrl+S saves a file to share.`, true);
    return;
  }
  try {
    await navigator.clipboard.writeText(link);
    program.say("Copied the link.", false);
  } catch {
    history.replaceState(null, "", link);
    program.say("The browser would not copy the link. It is in the address bar.", true);
  }
}

/** @param {Program} program */
function takeInput(program) {
  canvas.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (key && program.key(key.name, key.typed, event.repeat)) event.preventDefault();
  });
  // SDL listens on the window, and would keep every key from the browser.
  for (const type of ["keydown", "keypress", "keyup"]) {
    document.addEventListener(type, (event) => event.stopPropagation());
  }
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  part("copy").addEventListener("click", () => copyLink(program));
  part("show-text").addEventListener("click", () =>
    showTextPanel(part("text-panel").classList.contains("unseen")),
  );
  // After a click, Space should pause, and not press the button again.
  for (const id of ["open", "copy", "show-text"]) {
    part(id).addEventListener("click", (event) => event.detail > 0 && canvas.focus());
  }
  addEventListener("beforeunload", (event) => state & State.unsaved && event.preventDefault());
  addEventListener("hashchange", () => location.hash.includes("=") && location.reload());
}

/**
 * A tablet has no keys, and lessons ask for them.
 * @param {Program} program
 */
function offerKeys(program) {
  const keys = /** @type {HTMLSelectElement} */ (part("keys"));
  for (const line of program.keys().trimEnd().split("\n")) {
    const [name, label] = line.split("\t");
    if (label) keys.lastElementChild?.append(new Option(label, name));
    else keys.append(Object.assign(document.createElement("optgroup"), { label: name }));
  }
  part("press").addEventListener("click", () => program.press(keys.value));
}

/**
 * @param {Program} program
 * @param {Folder} folder
 */
function takeFiles(program, folder) {
  /** @param {FileList | null | undefined} files */
  const open = (files) =>
    files?.length &&
    folder.add([...files]).then(
      (path) => {
        program.open(path);
        canvas.focus();
      },
      (error) => program.say(`Not opened: ${error.message}.`, true),
    );
  const picker = /** @type {HTMLInputElement} */ (part("picker"));
  part("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    open(picker.files);
    picker.value = ""; // so that the same file can be chosen again
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
}

/**
 * Only the lines that differ are touched, so that a screen reader keeps its place in the rest.
 * @param {string} text
 */
function showText(text) {
  const form = part("text-form");
  const lines = text.split(/^/m);
  while (form.childElementCount > lines.length) form.lastElementChild?.remove();
  for (const [i, line] of lines.entries()) {
    const row = form.children[i] ?? form.appendChild(document.createElement("div"));
    if (row.textContent !== line) row.textContent = line;
  }
}

/**
 * Gives a function to call after each frame.
 * @param {Program} program
 */
function mirror(program) {
  let refreshedMs = -Infinity;
  let wasMoving = false;
  let density = devicePixelRatio;
  /** @type {string | null} */
  let latestLink = null;
  return (/** @type {number} */ nowMs) => {
    // SDL measures the canvas on a resize, which a move to another screen may not cause.
    if (density !== devicePixelRatio) dispatchEvent(new Event("resize"));
    density = devicePixelRatio;
    if (state & State.wantsText) showTextPanel(true);
    if (state & State.unsettled) return;
    const isMoving = (state & State.moving) !== 0;
    const isDue = nowMs - refreshedMs >= REFRESH_MS || isMoving !== wasMoving;
    if (isDue || !isMoving) showText(program.text());
    if (!isDue) return;
    // The address stays as it was typed until something changes.
    const link = linkTo(program, !isMoving);
    if (latestLink !== null && link !== latestLink) {
      history.replaceState(null, "", link || addressWithoutScene(options));
    }
    [refreshedMs, wasMoving, latestLink] = [nowMs, isMoving, link];
  };
}

/**
 * @param {WebAssembly.Module} code
 * @param {(message: string) => void} fail
 */
export async function run(code, fail) {
  const program = await startProgram(code, canvas, announce);
  const folder = new Folder(program.files);
  const complaint = program.view(wordsOf(options));
  if (complaint !== null) {
    const cause = complaint.replace(/^quadrille: /, "").replace(/(^| )--(?=\w)/g, "$1");
    fail(`Quadrille cannot open this address.\n${cause}`);
    return;
  }
  if (matchMedia("(pointer: coarse)").matches) {
    const fit = () =>
      program.setTextSize(Math.min(FINGER_TEXT_SIZE, Math.max(1, innerWidth / ROOMY_WIDTH)));
    matchMedia("(orientation: portrait)").addEventListener("change", fit);
    fit();
  }
  const afterFrame = mirror(program);
  /** @param {number} nowMs */
  const showFrame = (nowMs) => {
    try {
      state = program.frame();
      if (state < 0) throw new Error(program.error());
      folder.downloadSaved();
      afterFrame(nowMs);
      requestAnimationFrame(showFrame);
    } catch (error) {
      state = 0;
      fail(`Quadrille has stopped. Reloading goes back to what the address holds.\n${error}`);
    }
  };
  part("cover").hidden = true;
  part("window").inert = false;
  showFrame(performance.now());
  takeInput(program);
  offerKeys(program);
  takeFiles(program, folder);
  canvas.focus();
}
