// Serves the built page on localhost, on the port given or 8080.

import { serve } from "./site.mjs";

try {
  console.log(`flowsat is at ${(await serve({ port: Number(process.argv[2] ?? 8080) })).address}`);
} catch (error) {
  console.error(error.code === "ENOENT" ? "Build the page first: npm --prefix src/web run build" : error.message);
  process.exitCode = 1;
}
