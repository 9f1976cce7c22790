// Runs the page in headless Chromium: node test.mjs CHROMIUM COLONY
// The arguments are the paths of the browser and of the native program. Screenshots go to target/web-test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, colony] = process.argv.slice(2);
const target = (path) => fileURLToPath(new URL(`../../target/${path}`, import.meta.url));
mkdirSync(target("web-test"), { recursive: true });

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage({ viewport: { width: 992, height: 604 } });
  page.setDefaultTimeout(120_000);
  // The files come straight from the folder, so no port is opened.
  await page.route("http://localhost/*", (route) =>
    route.fulfill({ path: target(`web${new URL(route.request().url()).pathname}`) }),
  );
  const open = async (query) => {
    await page.goto(`http://localhost/index.html${query}`);
    return page.locator("output", { hasText: /^(Frame|Failed)/ }).textContent();
  };
  const shoot = (name) => page.screenshot({ path: target(`web-test/${name}.png`) });
  const pixels = () => page.evaluate(() => document.querySelector("canvas").toDataURL());
  /** Whether the picture changes over a few frames. */
  async function moves() {
    const wait = () => page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
    const before = await wait().then(pixels);
    return before !== (await wait().then(pixels));
  }

  // Long enough for houses and raids.
  const frames = 900;
  const options = ["--seed", "2", "--frames", `${frames}`, "--checksum", "--out", target("web-test/native.png")];
  const [, checksum] = execFileSync(colony, options, { encoding: "utf8" }).match(/Checksum (\w{16})/);
  assert.equal(await open(`?seed=2&frames=${frames}`), `Frame ${frames}, checksum ${checksum}`);
  await shoot("page");
  console.log(`The page and the native program both give ${checksum}.`);

  assert.match(await open("?frames=many"), /frames must be a whole number/);

  await open("");
  for (const [key, name, isMoving] of [[null, "menu", false], ["Space", "playing", true], ["KeyP", "paused", false]]) {
    if (key) await page.keyboard.press(key);
    assert.equal(await moves(), isMoving, name);
    await shoot(name);
  }
  console.log("The keys start and pause the game.");
} finally {
  await browser.close();
}
