// The C program, as src/app/viewer/page.c offers it.
import create from "./quadrille.js";

/** The bits that `frame` gives. */
export const State = { moving: 1, unsettled: 2, unsaved: 4, firstInput: 8, wantsText: 16 };

/** @typedef {Awaited<ReturnType<typeof startProgram>>} Program */

/**
 * @param {WebAssembly.Module} code
 * @param {HTMLCanvasElement} canvas
 * @param {(line: string) => void} print takes standard output
 */
export async function startProgram(code, canvas, print) {
  /** @type {string[]} */
  const complaints = [];
  const context = canvas.getContext("2d", { alpha: false });
  const { scheduling } = /** @type {{scheduling?: {isInputPending(): boolean}}} */ (navigator);
  /** @type {import("./quadrille.js").Module} */
  const module = await new Promise((resolve, reject) => {
    create({
      canvas,
      noInitialRun: true,
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(code, imports).then(done, reject);
        return {};
      },
      stdin: () => null,
      print,
      printErr: (line) => complaints.push(line),
      hasInput: () => scheduling?.isInputPending() ?? false,
      present(memory, start, width, height) {
        const pixels = new Uint8ClampedArray(memory, start, 4 * width * height);
        context?.putImageData(new ImageData(pixels, width, height), 0, 0);
      },
    }).then(resolve, reject);
  });
  const { ccall } = module;
  return {
    files: module.FS,
    /**
     * @param {string[]} words the options of `quadrille view`
     * @returns {string | null} why it would not start
     */
    view(words) {
      module.callMain(["view", ...words]);
      const hasStarted = ccall("qd_page_has_started", "boolean", [], []);
      return hasStarted ? null : (complaints[0] ?? "It names no scene to show.");
    },
    frame: () => ccall("qd_page_frame", "number", [], []),
    error: () => ccall("qd_page_error", "string", [], []),
    text: () => ccall("qd_page_text", "string", [], []),
    /** @param {boolean} hasStep */
    link: (hasStep) => ccall("qd_page_link", "string", ["boolean"], [hasStep]),
    /** @type {(name: string, typed: string, isRepeat: boolean) => boolean} */
    key: (...values) => ccall("qd_page_key", "boolean", ["string", "string", "boolean"], values),
    keys: () => ccall("qd_page_keys", "string", [], []),
    /** @param {string} name */
    press: (name) => ccall("qd_page_press", null, ["string"], [name]),
    /** @param {string} path */
    open: (path) => ccall("qd_page_open", null, ["string"], [path]),
    /** @type {(text: string, isError: boolean) => unknown} */
    say: (...values) => ccall("qd_page_say", null, ["string", "boolean"], values),
    /** @param {number} size */
    setTextSize: (size) => ccall("qd_page_set_text_size", null, ["number"], [size]),
  };
}
