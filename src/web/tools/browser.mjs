// Starts a browser that is installed: the one that CHROMIUM or FIREFOX names, or the first on the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, firefox } from "playwright-core";

function find(setting, names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[setting] ?? paths.find(existsSync);
  if (!path) throw new Error(`Install ${names[0]}, or set ${setting} to its path.`);
  return path;
}

export function launch() {
  const executablePath = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome", "chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** This channel drives a stock Firefox, by WebDriver BiDi. Playwright is pinned, since 1.65 sends a command that Firefox 153 lacks. */
export const launchFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: find("FIREFOX", ["firefox-esr", "firefox"]) });

/** Without rules, its solutions take minutes to count. */
export const HARD_TO_COUNT = `A${".".repeat(13)}B\n${`${".".repeat(15)}\n`.repeat(38)}A${".".repeat(13)}B`;
