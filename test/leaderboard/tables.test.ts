import { parse } from "csv-parse/sync";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { renderTables } from "../../server/src/output/tables";
import { cellText, figure, percent, tableOf } from "../../server/src/output/tables/document";
import { prettyTables } from "../../server/src/output/tables/pretty";
import { terminalTable } from "../../server/src/output/terminal";

const everywhere = (text) => ({
  title: text,
  notes: [text],
  warnings: [text],
  tables: [{ title: text, columns: [text, "N"], rows: [[text, 1]], notes: [text] }],
});

test.each([
  [null, "–"],
  [12, "12"],
  [figure(NaN), "–"],
  [figure(0.5, { deviation: 0.25 }), "0.500 ± 0.250"],
  [figure(0.1, { style: "signed", interval: [-0.05, 0.25] }), "+0.100 [-0.050, +0.250]"],
  [figure(-0.0001, { style: "signed" }), "0.000"],
  [percent(0.256, 1), "25.6%"],
])("%j reads as %s", (cell, text) => expect(cellText(cell)).toBe(text));

describe("terminal", () => {
  test("columns line up around wide characters and colours", () => {
    const rows = [
      ["模型", 5],
      ["\x1b[31mred\x1b[39m", 100],
    ];
    expect(terminalTable(["Name", "N"], rows, ["left", "right"]).split("\n").slice(1)).toEqual([
      "模型    5",
      "\x1b[31mred\x1b[39m   100",
    ]);
  });

  test("a table that is too wide continues below, under its rows' names", () => {
    const table = { title: "T", columns: ["Name", "First", "Second", "Third"], rows: [["a", 1, 2, 3]] };
    expect(
      prettyTables({ title: "D", tables: [table] }, 20)
        .split("\n")
        .filter((line) => line.startsWith("a")),
    ).toEqual(["a         1       2", "a         3"]);
  });

  test("takes more rows than a call takes arguments", () => {
    const rows = Array.from({ length: 200_000 }, (_, row) => [row]);
    expect(terminalTable(["N"], rows).split("\n")).toHaveLength(200_001);
  });

  test("text drives neither a terminal nor a CI log", async () => {
    const output = await renderTables(everywhere(" ::error::\x1b[2J\n::stop##[error]"), "pretty");
    expect(output).not.toContain("\x1b[2J");
    expect(output).not.toMatch(/^\s*::|##\[/m);
    expect(output).toContain("\\u001b[2J\\u000a");
  });
});

describe("CSV", () => {
  test("is one rectangle of unrounded numbers", async () => {
    const tables = [
      tableOf("A", ["x"], { Name: (name) => name, Mean: () => figure(1 / 3, { interval: [-0.5, 1] }) }),
      tableOf("B", ["y"], { Name: (name) => name, Part: () => figure(-2, { deviation: 0.5 }) }),
    ];
    expect(await renderTables({ title: "T", tables }, "csv")).toBe(
      "Table,Name,Mean,Mean low,Mean high,Part,Part SD\nA,x,0.3333333333333333,-0.5,1,,\nB,y,,,,-2,0.5\n",
    );
  });

  test.each(["=1+1", " =1+1", "+1", "-1+1", "@SUM(A1)", '=A1,"b"'])("%j is no formula", async (text) => {
    const safe = `'${text.trim()}`;
    expect(parse(await renderTables(everywhere(text), "csv"))).toEqual([
      ["Table", safe, "N"],
      [safe, safe, "1"],
    ]);
  });
});

test.each([
  ["a|b", "a\\|b"],
  ["![x](https://example.com)", "!\\[x\\](https\\://example.com)"],
  ["<b>&amp;", "\\<b\\>\\&amp;"],
  ["_gnss_spoofing_", "\\_gnss_spoofing\\_"],
  ["1. one\n# two", "1\\. one\\\\u000a\\# two"],
  ["@team", "@&#8288;team"],
])("Markdown keeps %j as text", async (text, escaped) => {
  expect((await renderTables(everywhere(text), "markdown")).split(escaped)).toHaveLength(8);
});

test("HTML keeps markup as text", async () => {
  const text = '"></title><script>alert(1)</script><img src=x>';
  const { document } = parseHTML(await renderTables(everywhere(text), "html"));
  expect(document.querySelectorAll("script, img")).toHaveLength(0);
  for (const selector of ["h1", "h2", "th", "td", ".note"])
    expect(document.querySelector(selector).textContent).toBe(text);
});
