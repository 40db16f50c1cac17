// A step in the page against the native one on one thread. They take turns, each running the same
// steps of the same scene and timing them itself, and must end in the same state.
import { execFileSync } from "node:child_process";
import { NATIVE, startBrowser } from "../tests/web/browser.js";

const TURNS = 5;
const BODIES = 100000;
const STEPS = 120;

/** @param {number[]} values */
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** @param {string} broad */
function runNative(broad) {
  const options = [`--bodies=${BODIES}`, `--steps=${STEPS}`, `--broad=${broad}`, "--threads=1"];
  const result = JSON.parse(
    execFileSync(NATIVE, ["run", "gas", ...options, "--json"], { encoding: "utf8" }),
  );
  return { ms: result.step_ms.median, hash: result.state_hash };
}

/**
 * @param {Awaited<ReturnType<typeof startBrowser>>} site
 * @param {string} broad
 */
async function runPage({ browser, origin }, broad) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await page.goto(
    `${origin}/?scene=gas&bodies=${BODIES}&step=${STEPS}&broad=${broad}#view={"overlays":[]}`,
  );
  await page.locator("#text-form", { hasText: "state hash" }).waitFor();
  await page.keyboard.press("f");
  const text = await page.locator("#text-form", { hasText: "Step times" }).textContent();
  await page.close();
  const [, hash, ms] = /hash is (\w+).*the median is ([\d.]+)/s.exec(text ?? "") ?? [];
  return { ms: Number(ms), hash };
}

const site = await startBrowser();
console.log("<!-- table browser-step -->");
console.log("| broad phase | native, ms | browser, ms | ratio |\n|---|--:|--:|--:|");
for (const broad of process.argv.length > 2 ? process.argv.slice(2) : ["quadtree", "auto"]) {
  /** @type {number[][]} */
  const turns = [];
  while (turns.length < TURNS) {
    const [native, page] = [runNative(broad), await runPage(site, broad)];
    if (native.hash !== page.hash) throw new Error("The two states differ.");
    turns.push([native.ms, page.ms, page.ms / native.ms]);
  }
  const [native, page, ratio] = [0, 1, 2].map((i) =>
    median(turns.map((turn) => turn[i])).toPrecision(3),
  );
  console.log(`| \`${broad}\` | ${native} | ${page} | ${ratio}× |`);
}
console.log("<!-- end browser-step -->\n");
await site.close();
