// Loads the program, and says plainly why if it cannot start. It is not a module, since a browser
// loads none from a folder on a disk, and that too needs a message.
"use strict";

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} message */
function fail(message) {
  part("window").inert = true;
  part("cover").hidden = part("afresh").hidden = false;
  part("loading").hidden = true;
  part("failure").textContent = message;
}

/** @param {string} name */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok || !response.body) {
    throw new Error(`The server did not send ${name} (status ${response.status}).`);
  }
  // The length is that of the compressed file, if the server compresses it.
  const total =
    Number(response.headers.get("Content-Length")) *
    (response.headers.has("Content-Encoding") ? 3 : 1);
  const bar = /** @type {HTMLProgressElement} */ (part("progress"));
  let received = 0;
  const counter = new TransformStream({
    /** @param {Uint8Array} chunk */
    transform(chunk, stream) {
      received += chunk.length;
      if (total > 0) bar.value = Math.min(1, received / total);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

async function start() {
  if (location.protocol === "file:") {
    throw new Error("It must come from a web server, such as `scripts/run --web` starts.");
  }
  if (typeof WebAssembly !== "object") {
    throw new Error("This browser has no WebAssembly, or has it turned off.");
  }
  const [bytes, page] = await Promise.all([download("quadrille.wasm"), import("./page.js")]);
  const code = await WebAssembly.compile(bytes).catch(() => {
    throw new Error(
      "This browser lacks WebAssembly's vector instructions, or the download is damaged.",
    );
  });
  await page.run(code, fail);
}

start().catch((error) => fail(`Quadrille cannot start. ${error.message}`));
