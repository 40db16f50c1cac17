// The program's folder, which is in memory. The user's files are copied in, and whatever the
// program saves there is downloaded.

/** What a map refers to, and cannot be opened alone. */
const PART = /\.(tsx|tsj|tx|tj|ldtkl|png|gif|jpe?g)$/i;
const SEARCHED_BYTES = 1 << 20;
const DOWNLOAD_MS = 60000; // a browser may ask where to save before it reads the file

/**
 * The one to open: no part of a map, and named by none of the others, as a scene names its map.
 * @param {File[]} files
 */
async function principal(files) {
  const wholes = files.filter((file) => !PART.test(file.name));
  const texts = await Promise.all(wholes.map((file) => file.slice(0, SEARCHED_BYTES).text()));
  const unnamed = wholes.filter((file, i) =>
    texts.every((text, j) => i === j || !text.includes(file.name)),
  );
  if (unnamed.length > 1) {
    throw new Error(`${unnamed[0].name} and ${unnamed[1].name} are separate; open one at a time`);
  }
  return unnamed[0] ?? files[0];
}

export class Folder {
  /** @param {import("./quadrille.js").Files} files */
  constructor(files) {
    this.files = files;
    /** @type {Set<string>} */
    this.opened = new Set();
    files.mkdir("/files");
    files.chdir("/files");
  }

  /**
   * @param {File[]} given
   * @returns {Promise<string>} the path to open
   */
  async add(given) {
    const { name } = await principal(given);
    for (const file of given) {
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Error(`${file.name} is a folder, or cannot be read`);
      });
      this.opened.add(file.name);
      this.files.writeFile(file.name, new Uint8Array(bytes), { canOwn: true });
    }
    // A bare word would be taken for a built-in scene.
    return name.includes(".") ? name : `./${name}`;
  }

  downloadSaved() {
    for (const name of this.files.readdir(".")) {
      if (!this.opened.has(name) && !/^\.\.?$|\.tmp$/.test(name)) {
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([this.files.readFile(name)]));
        link.download = name;
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
        this.files.unlink(name);
      }
    }
  }
}
