// A visit to the page, as a user on a phone or at a desk would make it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, launchFirefox } from "../tools/browser.mjs";
import { ROOT, serve } from "../tools/site.mjs";

const TOUCH = { hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
const DEVICES = {
  small: { ...TOUCH, viewport: { width: 375, height: 553 }, colorScheme: "dark" },
  phone: { ...TOUCH, viewport: { width: 390, height: 664 }, colorScheme: "light" },
  desktop: { viewport: { width: 1280, height: 800 }, colorScheme: "light" },
};
const FIREFOX = { firefox: { viewport: { width: 390, height: 664 } } };

export const projectFile = (path) => readFileSync(join(ROOT, path), "utf8");

const browsers = {};
after(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

/** As `onEachDevice`, and in Firefox too. */
export const inEachBrowser = (name, body) => onEachDevice(name, body, { ...DEVICES, ...FIREFOX });

/** Runs `body` on each device. No error may be logged, and no request go anywhere but to the page's own folder. */
export function onEachDevice(name, body, devices = DEVICES) {
  for (const [device, options] of Object.entries(devices)) {
    test(`${name}: ${device}`, { timeout: 180_000 }, async (t) => {
      const browser = await (device === "firefox"
        ? (browsers.firefox ??= launchFirefox())
        : (browsers.chromium ??= launch()));
      const [context, site] = [await browser.newContext(options), await serve({ prefix: "/some/folder/" })];
      t.after(() => Promise.all([context.close(), site.stop()]));
      const [page, faults] = [await context.newPage(), []];
      page.setDefaultTimeout(Number(process.env.FLOWSAT_PATIENCE ?? 30_000));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      context.on("request", (request) => {
        if (!request.url().startsWith(site.address) && !request.url().startsWith("blob:")) faults.push(request.url());
      });
      const visit = new Visit(page, site, device);
      await visit.go();
      await body(visit);
      assert.deepEqual(faults, []);
    });
  }
}

class Visit {
  constructor(page, site, device) {
    Object.assign(this, { page, site, device, hasTouch: DEVICES[device]?.hasTouch });
  }

  /** Loads the page anew. */
  async go(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.site.address + hash);
    await this.page.locator("body:not([inert]) #board .floor").waitFor();
  }

  press(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).click();
  }

  tab(name) {
    return this.press(name, "tab");
  }

  tool(name) {
    return this.page.locator("#tools label", { hasText: name }).click();
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async keys(keys) {
    await this.page.locator("#board").focus();
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  async setRules(covers, noZigzag) {
    await this.page.getByLabel("Fill every cell").setChecked(covers);
    await this.page.getByLabel("No line beside itself").setChecked(noZigzag);
  }

  /** Pastes or drops text, or a file given as its name, type and bytes. */
  async send(how, content) {
    await this.page.evaluate(
      ([how, content]) => {
        const data = new DataTransfer();
        if (typeof content === "string") data.setData("text/plain", content);
        else data.items.add(new File([new Uint8Array(content.bytes)], content.name, { type: content.type }));
        if (content.text) data.setData("text/plain", content.text);
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        // Firefox gives a made-up ClipboardEvent no data.
        const pasted = () => Object.assign(new Event(how, init), { clipboardData: data });
        document.body.dispatchEvent(how === "paste" ? pasted() : new DragEvent(how, init));
      },
      [how, content],
    );
    await this.settle();
  }

  /** Waits for what the user asked for, and for its drawing. */
  async settle() {
    await this.frame();
    await this.page.waitForFunction(() => !document.querySelector("#task-meters .meter:not([hidden])"));
    await this.frame();
  }

  frame() {
    return this.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  }

  /** Where these points are on the screen. They are rows and columns of squares, which may be fractions. */
  async locate(cells) {
    await this.frame();
    return this.page.evaluate((cells) => {
      scrollTo(0, 0);
      const matrix = document.getElementById("board").getScreenCTM();
      return cells
        .map(([row, column]) => new DOMPoint(40 * column + 20, 40 * row + 20).matrixTransform(matrix))
        .map(({ x, y }) => ({ x, y }));
    }, cells);
  }

  /** Each moment is where all the fingers are. */
  async touch(moments) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    for (const [index, points] of moments.entries()) {
      const type = points.length > (moments[index - 1]?.length ?? 0) ? "touchStart" : "touchMove";
      await this.session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map((point, id) => ({ ...point, id })),
      });
      await this.frame();
    }
    await this.session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** A finger or the mouse goes through these points. */
  async drag(...cells) {
    const points = await this.locate(cells);
    if (this.hasTouch) await this.touch(points.map((point) => [point]));
    else {
      for (const [index, { x, y }] of points.entries()) {
        await this.page.mouse.move(x, y);
        if (index === 0) await this.page.mouse.down();
      }
      await this.page.mouse.up();
    }
    await this.frame();
  }

  /** Zooms in about a cell. The first finger has moved before the second lands. */
  async pinch(cell) {
    const [{ x, y }] = await this.locate([cell]);
    const apart = (gap) => [
      { x: x - gap, y },
      { x: x + gap, y },
    ];
    if (this.hasTouch) await this.touch([[{ x, y }], [apart(20)[0]], apart(20), apart(35), apart(60)]);
    else {
      await this.page.mouse.move(x, y);
      await this.page.keyboard.down("Control");
      for (let turn = 0; turn < 3; turn++) await this.page.mouse.wheel(0, -100);
      await this.page.keyboard.up("Control");
    }
    await this.frame();
  }

  /** The board, the rules and the play, as they are saved. */
  work() {
    return this.page.evaluate(() => JSON.parse(sessionStorage.getItem("flowsat")).present);
  }

  /** Each line as its cells, such as "00 01". */
  async lines() {
    return (await this.work()).lines.map((line) => line.map((cell) => cell.join("")).join(" ")).sort();
  }

  /** Leaves nothing in the browser but this saved board, if any. */
  store(text) {
    return this.page.evaluate((text) => {
      [sessionStorage, localStorage].forEach((storage) => storage.clear());
      if (text) localStorage.setItem("flowsat", text);
    }, text);
  }

  async reload() {
    await this.page.reload();
    await this.page.locator("body:not([inert]) #board .floor").waitFor();
  }

  /** Where each of these is. Each must be whole on the screen, and if it is on the board, within that. */
  async inView(...selectors) {
    // Firefox's driver scrolls whatever it clicks to the middle.
    if (this.device === "firefox") await this.page.evaluate(() => scrollTo(0, 0));
    await this.frame();
    const found = await this.page.evaluate((selectors) => {
      const screen = new DOMRect(0, 0, innerWidth, innerHeight);
      return selectors.map((selector) => {
        const part = document.querySelector(selector);
        const [box, frame] = [part.getBoundingClientRect(), part.ownerSVGElement?.getBoundingClientRect() ?? screen];
        const isInside =
          box.left >= frame.left - 1 &&
          box.right <= frame.right + 1 &&
          box.top >= frame.top - 1 &&
          box.bottom <= frame.bottom + 1;
        const isWhole =
          part instanceof SVGElement
            ? isInside || part.getAttribute("d") === ""
            : isInside && box.height > 0 && part.scrollHeight <= part.clientHeight + 1;
        return { isWhole, text: `${selector} ${part.textContent}`, place: [box.x, box.y, box.width, box.height] };
      });
    }, selectors);
    for (const { isWhole, text, place } of found) assert.ok(isWhole, `not in view at ${place}: ${text}`);
    return found.map(({ place }) => place);
  }

  async count(selector) {
    await this.frame();
    return this.page.locator(`#board ${selector}`).count();
  }

  /** How many separate pieces a path of the board's has. */
  async pieces(selector) {
    await this.frame();
    return (await this.page.locator(`#board ${selector}`).getAttribute("d")).split("M").length - 1;
  }

  async download(name) {
    await this.press("Share");
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await file.path());
  }

  /** The board, without the line of rules that its file always has. Firefox's driver reports no downloads. */
  async text() {
    if (this.device === "firefox") {
      await this.press("Share");
      const link = await this.page.locator("#link").inputValue();
      await this.press("Close");
      return new URLSearchParams(link.split("#")[1]).get("board");
    }
    return String(await this.download("Puzzle text")).replace(/^rules: .*\n/m, "");
  }

  /** With FLOWSAT_SHOTS set to a folder, a picture of this state goes there. */
  async shot(name) {
    await this.frame();
    const overflow = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(overflow <= this.page.viewportSize().width, `${name} is wider than the screen`);
    // For a picture in Firefox the driver adds a style, which the page forbids.
    if (process.env.FLOWSAT_SHOTS && this.device !== "firefox")
      await this.page.screenshot({
        path: join(process.env.FLOWSAT_SHOTS, `${this.device}-${name}.png`),
      });
  }
}
