// Starts the Chromium that is installed: the one that CHROMIUM names, or the first on the PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/** Without rules, its solutions take minutes to count. */
export const HARD_TO_COUNT = `A${".".repeat(13)}B\n${`${".".repeat(15)}\n`.repeat(38)}A${".".repeat(13)}B`;
