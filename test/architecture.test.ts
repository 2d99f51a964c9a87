import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { groupBy } from "../server/src/base/collections";
import { ROOT } from "./support/project";

const SOURCES = new Map(
  globSync("{server,client}/src/**/*.{ts,tsx}", { cwd: ROOT, ignore: "**/*.generated.*" }).map((file) => [
    file,
    readFileSync(join(ROOT, file), "utf8"),
  ]),
);

function importsOf(file) {
  return Array.from(SOURCES.get(file)?.matchAll(/(?:from |import\()"(\.[^"]*)"/g) ?? [], ([, written]) =>
    [".ts", ".tsx", "/index.ts"].map((ending) => join(ROOT, dirname(file), written) + ending).find(existsSync),
  ).flatMap((found) => (found ? relative(ROOT, found).replaceAll("\\", "/") : []));
}

test("no file imports itself by way of others, not even for a type", () => {
  const cycles = [];
  const done = new Set();
  function visit(file, way) {
    if (way.includes(file)) cycles.push([...way.slice(way.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) for (const next of importsOf(file)) visit(next, [...way, file]);
    done.add(file);
  }
  for (const file of SOURCES.keys()) visit(file, []);
  expect(importsOf("server/src/simulation/play.ts")).toContain("server/src/simulation/judge.ts");
  expect(cycles).toEqual([]);
});

test("no two types share a name", () => {
  const declared = [...SOURCES].flatMap(([file, text]) =>
    Array.from(text.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm), ([, name]) => ({ name, file })),
  );
  expect(declared.length).toBeGreaterThan(100);
  expect([...groupBy(declared, ({ name }) => name).values()].filter(({ length }) => length > 1)).toEqual([]);
});

test("only its command imports UAVThreatBench", () => {
  const outside = [...SOURCES.keys()].filter((file) => !file.includes("/features/red/"));
  expect(outside.filter((file) => importsOf(file).some((each) => each.includes("/features/red/")))).toEqual([
    "server/src/cli/commands/red.ts",
  ]);
});
