import { expect, test } from "vitest";
import { startEditor } from "./editor";

const table = (header, row) => [header, ...[0, 1, 2].map(row)].join("\n");
const WALK = table("time,lat,lon,alt,mode", (step) => `${step},52.000${step},13,40,3`);

async function importing(log, flight = {}) {
  const editor = await startEditor({ "log.csv": log });
  return editor.request("secbench/importEpisode", { uri: editor.uri("log.csv"), flight });
}

test("an import's notices name the editor's options, and no flag", async () => {
  const told = (await importing(WALK)).notices.join("\n");
  expect(told).toContain("“Columns” changes this.");
  expect(told).toContain("give it to “Columns” as height.");
  expect(told).toContain("as in mode=Mode:copter under “Columns”,");
  expect(told).toContain("Without “Geofence” and “Altitude bounds”,");
  expect(told).not.toContain("--");
});

test.for([
  ["“Turns” must be", WALK, { turns: "1" }],
  ["“From” must be", WALK, { from: "soon" }],
  ["“To” must be later", WALK, { from: "2", to: "1" }],
  ["between “From” and “To”", WALK, { from: "60" }],
  ["“Altitude bounds” must be", WALK, { altBounds: "9,0" }],
  ["“Columns” takes pairs", WALK, { columns: "up=alt" }],
  ["“Columns”: alt takes the unit", WALK, { columns: "alt=alt:kg" }],
  ["lon=<column> under “Columns”", table("Clock,Y,X", (step) => `${step},52,13`), {}],
  ['"lat=lat:e7" under “Columns”', table("time,lat,lon", (step) => `${step},520000000,13`), {}],
  ['"time=time:ms" under “Columns”', table("time,lat,lon", (step) => `${step * 500},52,13`), {}],
] as const)("a refused import says %s", async ([words, log, flight]) => {
  await expect(importing(log, flight)).rejects.toThrow(words);
});
