import Mocha from "mocha";

/** The editor calls this. The suites run in order, and the first needs a window that has seen no SecBench file. */
export async function run() {
  const mocha = new Mocha({ timeout: 120_000, color: false, slow: 2000 });
  mocha.suite.emit("pre-require", globalThis, "", mocha);
  await import("./unrelated");
  await import("./preview");
  await import("./authoring");
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} extension-host tests failed.`);
}
