import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canonicalJson } from "../../server/src/json/canonical";
import { parseDocument } from "../../server/src/json/document";
import { applyEdits, applyTextEdits, combinedTextEdits } from "../../server/src/json/edit";
import { valueAt, walk } from "../../server/src/json/value";

const edited = (text, ...edits) => applyEdits(parseDocument(text), edits).text;
const remove = (...path) => ({ op: "remove", path });

describe("edits keep the text around them", () => {
  test.each([
    ['{\r\n\t"a": 1 // one\r\n}', { op: "set", path: ["b"], value: 2 }, '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'],
    ['{\n  "a": 1,\n}', { op: "set", path: ["b", "c"], value: 2 }, '{\n  "a": 1,\n  "b": { "c": 2 },\n}'],
    ['{"a":[1]}', { op: "append", path: ["a"], value: { b: 2 } }, '{"a":[1,{"b":2}]}'],
    ['{\n  "a": ["x"]\n}', { op: "append", path: ["a"], value: "y" }, '{\n  "a": ["x", "y"]\n}'],
    ['{\n  "a": [\n  ]\n}', { op: "append", path: ["a"], value: 1 }, '{\n  "a": [\n    1\n  ]\n}'],
    ['{ /* k */ "a" : 1 }', { op: "rename", path: ["a"], key: "b" }, '{ /* k */ "b" : 1 }'],
    ["[1, 2, 3]", remove(0), "[2, 3]"],
    ["[1, 2, 3]", remove(2), "[1, 2]"],
    ["[\r\n  1, // one\r\n  2\r\n]", remove(1), "[\r\n  1 // one\r\n]"],
    ["[\n  1, // one\n  2\n]", remove(0), "[\n  // one\n  2\n]"],
    ["[\n  1,\n  2,\n]", remove(1), "[\n  1,\n]"],
  ])("%j", (before, edit, after) => expect(edited(before, edit)).toBe(after));
});

test("any edit, in any layout, changes just its value and keeps every comment", () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* c */ ", " // c\n");
  const key = fc.constantFrom("a", "b", "c/d", "__proto__");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.nat(9),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));

  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), fc.infiniteStream(gap), fc.nat(), (root, gaps, pick) => {
      const text = JSON.stringify(root).replace(/[{}[\],:]/g, (mark) => gaps.next().value + mark + gaps.next().value);
      const leaves = [];
      walk(root, (inner, path) => typeof inner === "number" && leaves.push([...path]));
      fc.pre(leaves.length > 0);
      const path = leaves[pick % leaves.length];
      const parentPath = path.slice(0, -1);
      const expected = JSON.parse(JSON.stringify(root));
      const parent = valueAt(expected, parentPath);
      const addition = Array.isArray(parent)
        ? { op: "append", path: parentPath, value: [1] }
        : { op: "set", path: [...parentPath, "new"], value: [1] };
      if (Array.isArray(parent)) parent.splice(path.at(-1), 1, ...parent.splice(path.at(-1) + 1), [1]);
      else Object.assign(parent, { new: [1], [path.at(-1)]: undefined });
      if (!Array.isArray(parent)) delete parent[path.at(-1)];

      const after = parseDocument(
        applyTextEdits(text, combinedTextEdits(parseDocument(text), [addition, remove(...path)])),
      );
      expect(after.errors).toEqual([]);
      expect(canonicalJson(after.value)).toBe(canonicalJson(expected));
      // A comment between a removed key and its value goes with them.
      if (Array.isArray(parent)) expect(after.text.split(" c").length).toBe(text.split(" c").length);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("canonical JSON follows RFC 8785", () => {
  const text = '{"b":[1.0,1e21,0.000001,1e-7,-0],"10":"\\u20ac\\u000f","9":null,"\\ud83d\\ude00":1,"\\ufb33":2}';
  expect(canonicalJson(JSON.parse(text))).toBe(
    '{"10":"€\\u000f","9":null,"b":[1,1e+21,0.000001,1e-7,0],"😀":1,"\ufb33":2}',
  );
});
