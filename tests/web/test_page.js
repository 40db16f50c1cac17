// The page in Chromium, against the native program. Every wait is for a condition.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { NATIVE, ROOT, startBrowser } from "./browser.js";

const TABLE = join(ROOT, "tests/viewer/inputs/table.json"); // a circle at its middle, 320, 240
const SMALL = { viewport: { width: 800, height: 600 } };
const DENSE = { ...SMALL, deviceScaleFactor: 2 };
const CLIPBOARD = { ...SMALL, permissions: ["clipboard-read", "clipboard-write"] };
const TABLET = { viewport: { width: 820, height: 640 }, hasTouch: true, isMobile: true };
const scratch = mkdtempSync(join(tmpdir(), "quadrille-"));
let site;

before(async () => (site = await startBrowser()));
after(async () => {
  await site.close();
  rmSync(scratch, { recursive: true });
});

function nativeHash(...words) {
  return JSON.parse(execFileSync(NATIVE, ["run", ...words, "--json"])).state_hash;
}

// A test with a page of its own, which may throw nothing and ask no other host for anything.
function pageTest(name, settings, body) {
  test(name, async () => {
    const context = await site.browser.newContext({ ...settings, baseURL: site.origin });
    const faults = [];
    context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120000));
    context.on("weberror", (event) => faults.push(event.error()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== site.origin) faults.push(request.url());
    });
    const page = await context.newPage();
    try {
      await body(page);
      assert.deepEqual(faults, []);
    } catch (error) {
      console.error(await page.innerText("body"));
      throw error;
    } finally {
      await context.close();
    }
  });
}

// Waits until the element's text matches, and gives the match.
async function shown(page, pattern, id = "text-form") {
  const match = await page.waitForFunction(
    ([id, source]) => new RegExp(source, "s").exec(document.getElementById(id).textContent),
    [id, pattern.source],
  );
  return match.jsonValue();
}

const heard = (page, pattern) => shown(page, pattern, "announcements");

async function hashAt(page, step) {
  return (await shown(page, new RegExp(`Paused at step ${step}\\..*state hash is (\\w+)`)))[1];
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openEmpty(page) {
  await page.goto("/?scene=empty&step=0");
  await hashAt(page, 0);
}

async function pick(page, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#open")]);
  await chooser.setFiles(files);
}

async function download(page, ...keys) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, ...keys)]);
  const path = join(scratch, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

// The table, with no controls, so that its circle is near the middle of the canvas.
async function openBareTable(page) {
  await openEmpty(page);
  await pick(page, TABLE);
  await shown(page, /table.json: 3 bodies/);
  await press(page, "p", "q", "F10");
  await heard(page, /Hiding the controls/);
  const box = await page.locator("#canvas").boundingBox();
  return { x: box.width / 2, y: box.height / 2 };
}

async function savedCircle(page) {
  const scene = JSON.parse(readFileSync(await download(page, "Control+s")));
  return scene.bodies.find((body) => body.radius === 30);
}

pageTest("each scene and search pattern gives the native state", SMALL, async (page) => {
  const cases = [
    { scene: "gas", bodies: 500 },
    { scene: "showcase" },
    { scene: "polygons", bodies: 300 },
    { scene: "hard-disks" },
    { scene: "showcase", bodies: 20, pattern: "offloaded" },
    { scene: "showcase", bodies: 20, pattern: "pool" },
    { scene: "showcase", bodies: 20, pattern: "blocking" },
  ];
  for (const { scene, ...options } of cases) {
    await page.goto(`/index.html?${new URLSearchParams({ scene, ...options, step: 100 })}`);
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    assert.equal(await hashAt(page, 100), nativeHash(scene, ...flags, "--steps=100"), scene);
  }
});

pageTest("every broad phase finds the pairs that brute force does", SMALL, async (page) => {
  const hash = nativeHash("gas", "--bodies=1500", "--steps=9");
  await page.goto("/?scene=gas&bodies=1500&step=0&verify");
  await hashAt(page, 0);
  for (let step = 1; step <= 9; step++) {
    await press(page, "b", ".");
    await hashAt(page, step);
  }
  assert.equal(await hashAt(page, 9), hash);
});

pageTest("a scene saved on either side goes on alike on the other", SMALL, async (page) => {
  const saved = join(scratch, "nåtive.json");
  const scene = ["showcase", "--bodies=50"];
  const hash = nativeHash(...scene, "--steps=20", "--save", saved);
  await openEmpty(page);
  await pick(page, saved);
  assert.equal(await hashAt(page, 20), hash);
  await press(page, "}");
  await hashAt(page, 50);
  const path = await download(page, "Control+s");
  assert.match(path, /nåtive-1\.json$/);
  assert.equal(nativeHash(path, "--steps=10"), nativeHash(...scene, "--steps=60"));
});

pageTest("pictures download, as sharp as the screen", DENSE, async (page) => {
  await openEmpty(page);
  const box = await page.locator("#canvas").boundingBox();
  assert.equal(box.width, 800);
  const png = readFileSync(await download(page, "q", "p"));
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [1600, 2 * box.height]);
  await page.setViewportSize({ width: 640, height: 500 });
  await page.waitForFunction(() => document.getElementById("canvas").width === 1280);
  assert.match(readFileSync(await download(page, "q", "Shift+P"), "utf8"), /<\/svg>/);
  await press(page, "q", "g");
  await heard(page, /Recording empty-\d.gif. Q then G ends it/);
  assert.match(readFileSync(await download(page, "q", "g"), "latin1"), /^GIF89a.*;$/s);
});

pageTest("keys act, are answered, and leave the browser its own", SMALL, async (page) => {
  await page.goto("/?scene=lesson-paths");
  await heard(page, /Lesson, step 1.*Q then J to finish.*Q then F5 goes on/);
  assert.equal(await page.getAttribute("#announcements", "aria-live"), "polite");
  await press(page, "q", "F5");
  await shown(page, /Lesson, step 2/);
  await press(page, "Escape", "Escape", "o", "g", "a", "s", "Enter");
  await heard(page, /Opened gas/);
  await press(page, "q", "b", "q", "u", "Enter", "F2");
  await heard(page, /Broad phase: quadtree.*Window: zoom 1/);
  assert.equal(await page.getAttribute("#show-text", "aria-pressed"), "true");

  const isTaken = (key) =>
    page.locator("#canvas").evaluate((canvas, key) => {
      const event = new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true });
      return !canvas.dispatchEvent(event);
    }, key);
  const browsers = [
    ...["F3", "F5", "F6", "F11", "F12"].map((key) => ({ key })),
    ...[..."lrtwfpn+-0"].map((key) => ({ key, ctrlKey: true })),
    { key: "l", metaKey: true },
    { key: "ArrowLeft", altKey: true },
  ];
  for (const key of browsers) assert.equal(await isTaken(key), false, JSON.stringify(key));
  assert.equal(await isTaken({ key: "а", code: "KeyF" }), true); // on a Russian keyboard
  await heard(page, /Showing frame-time stats/);
  await press(page, "Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "open");
  await press(page, "Tab", "Tab", "Space");
  assert.equal(await page.getAttribute("#show-text", "aria-pressed"), "false");
});

pageTest("a line of the text form stays while others change", SMALL, async (page) => {
  await page.goto("/?scene=gas&bodies=50&step=0");
  await hashAt(page, 0);
  const words = await page.getByText("Window: zoom").evaluateHandle((line) => line.firstChild);
  await press(page, ".");
  await hashAt(page, 1);
  assert.match(await words.evaluate((node) => node.isConnected && node.data), /^Window: zoom/);
});

pageTest("the mouse selects, drags and zooms, and its work is asked about", SMALL, async (page) => {
  const { x, y } = await openBareTable(page);
  await page.mouse.click(x, y);
  await shown(page, /Selection: /);
  await page.mouse.down();
  await page.mouse.move(x + 100, y, { steps: 3 });
  await page.mouse.up();
  await heard(page, /Selection: .*Body 0/);
  await page.mouse.wheel(0, -400);
  await shown(page, /zoom 2\./);
  assert.ok((await savedCircle(page)).position[0] > 380);
  await press(page, "2", "Enter");
  await shown(page, /4 bodies/);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await asked).type(), "beforeunload");
});

pageTest("fingers tap, drag, pinch and scroll", TABLET, async (page) => {
  const { x, y } = await openBareTable(page);
  const session = await page.context().newCDPSession(page);
  const swipe = async (...moments) => {
    for (const [i, points] of [...moments, []].entries()) {
      await session.send("Input.dispatchTouchEvent", {
        type: i === 0 ? "touchStart" : points.length > 0 ? "touchMove" : "touchEnd",
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    }
  };
  await shown(page, /Text at 117%/);
  await page.touchscreen.tap(x, y);
  await shown(page, /Selection: /);
  await swipe([[x, y]], [[x, y + 40]], [[x, y + 100]]);
  await heard(page, /Selection: .*Body 0/);
  await press(page, "2"); // the tool that adds a body, which a pinch must not do
  await swipe([[x - 40, y], [x + 40, y]], [[x - 120, y], [x + 120, y]]);
  await shown(page, /3 bodies.*zoom 3\./);
  assert.ok((await savedCircle(page)).position[1] > 300);

  await press(page, "o");
  await shown(page, /Chosen, /);
  await page.touchscreen.tap(x, y);
  const [, unscrolled] = await heard(page, /Opened ([\w-]+)\.(?!json)/);
  await press(page, "o");
  await shown(page, /Chosen, /);
  await swipe([[x, y + 100]], [[x, y + 50]], [[x, y]]);
  await page.touchscreen.tap(x, y);
  await heard(page, new RegExp(`Opened (?!${unscrolled}\\.|table)`));
});

pageTest("a tablet can press every key, and so do a lesson", TABLET, async (page) => {
  const tap = async (key) => {
    await page.selectOption("#keys", key);
    await page.tap("#press");
  };
  await page.goto("/?scene=lesson-paths&bare");
  await heard(page, /Lesson, step 1/);
  await tap("F10");
  await heard(page, /Showing the controls/);
  await tap({ label: "Q then J – finish the watched search" });
  await shown(page, /Found a path/);
  await tap("F5");
  await shown(page, /Lesson, step 2/);
  assert.equal(await page.locator("#keys option").last().getAttribute("value"), "Esc");
});

pageTest("a copied link reopens the same moment", CLIPBOARD, async (page) => {
  await page.goto("/?scene=gas&bodies=60&seed=5&step=10&utm_source=mail");
  await hashAt(page, 10);
  await press(page, ")", "}", "2", "Enter", "b", "x", "w", "+", "n", "q", "l", ".");
  const hash = await hashAt(page, 41);
  await shown(page, /61 bodies.*zoom 1.41/);
  await page.click("#copy");
  await heard(page, /Copied the link/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.waitForFunction((link) => location.href === link, link);
  assert.match(link, /step=41/);
  assert.match(link, /theme=light/);

  const other = await page.context().newPage();
  await other.goto(link);
  assert.equal(await hashAt(other, 41), hash);
  await shown(other, /Selection: .*61 bodies.*On the right.*Wasted.*zoom 1.41.*add a circle/);
  await other.click("#copy");
  await heard(other, /Copied the link/);
  assert.equal(await other.evaluate(() => navigator.clipboard.readText()), link);
  await press(other, "Control+z");
  await shown(other, /60 bodies/);
});

pageTest("dropped files find each other, and a bad one changes nothing", SMALL, async (page) => {
  const drop = (files) =>
    page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const name in files) dataTransfer.items.add(new File([files[name]], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  await openEmpty(page);
  const hash = await hashAt(page, 0);
  await drop({ "<img src=x>.json": '{\n"sise": 1}' });
  await heard(page, /<img src=x>.json:2: .*sise/);
  assert.equal(await page.locator("img").count(), 0);
  await drop({ "a.csv": "", "b.csv": "" });
  await heard(page, /a.csv and b.csv are separate/);
  assert.equal(await hashAt(page, 0), hash);

  await drop({
    "rock.tsx": `<tileset name="rock" tilewidth="8" tileheight="8" tilecount="2"><tile id="1">
      <properties><property name="collides" type="bool" value="true"/></properties>
      </tile></tileset>`,
    "cave.tmx": `<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" source="../art/rock.tsx"/>
      <layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>`,
    "level.json": '{"map": {"file": "maps/cave.tmx", "solid": "collides=true"}}',
  });
  await shown(page, /level.json: 0 bodies/);
  const saved = JSON.parse(readFileSync(await download(page, "Control+s")));
  assert.deepEqual(saved.map.rows, [".#"]);
  await page.click("#copy");
  await heard(page, /No link: a link cannot hold a file/);
  await page.waitForFunction(() => location.search === "");
});

pageTest("the address says how to read a file", SMALL, async (page) => {
  const buffer = Buffer.from("1,2,3,4\n2,3,4,5\n");
  const boxes = { name: "bare.csv", mimeType: "text/csv", buffer };
  await openEmpty(page);
  await pick(page, boxes);
  await heard(page, /--columns.*In a page, options go in the address/);
  await page.goto("/?scene=empty&step=0&columns=x,y,w,h");
  await hashAt(page, 0);
  await pick(page, boxes);
  await shown(page, /bare.csv: 2 boxes/);
  await page.waitForFunction(() => location.search === "?columns=x,y,w,h");
});

pageTest("a bad address or a failed download gets a plain message", SMALL, async (page) => {
  const cases = [
    ["scene=gass", /cannot open this address.*"gass".*nearest.*gas/],
    ["scene=<b>bold", /<b>bold/],
    ["bodies=lots", /\nbodies takes a whole number/],
    ["plugin=a.so", /a browser has no plugins/],
    ["physics=process", /unknown option physics/],
    ["scene=gas#edits=1,explode", /edit 1: unknown kind of edit/],
  ];
  for (const [query, message] of cases) {
    await page.goto(`/?${query}`);
    await shown(page, message, "failure");
    assert.equal(await page.locator("#failure *").count(), 0);
  }
  await page.click("#afresh");
  await shown(page, /opening: /);

  const asked = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.reload();
  const route = await asked;
  assert.ok(await page.isVisible("#progress"));
  await route.fulfill({ status: 404 });
  await shown(page, /cannot start.*quadrille.wasm/, "failure");
});
