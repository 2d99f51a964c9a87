import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { h, type ComponentChildren } from "preact";

/** The chart goes through the page's own escaping, and loses the style sheet that the page's policy would refuse. */
function toElements(node: Node): ComponentChildren {
  if (node.nodeType !== node.ELEMENT_NODE) return node.textContent;
  const { localName, attributes, childNodes } = node as Element;
  if (localName === "style") return null;
  const properties = Object.fromEntries(Array.from(attributes, ({ name, value }) => [name, value]));
  return h(localName, properties, Array.from(childNodes, toElements));
}

/** Marks name their colours as CSS does, unless `options` has a scale. */
export const Chart = ({ description, options }: { description: string; options: Plot.PlotOptions }) => (
  <figure role="img" aria-label={description}>
    {toElements(Plot.plot({ document: parseHTML("<html></html>").document, color: { type: "identity" }, ...options }))}
  </figure>
);

const COLOURS = new Map([
  ["defended", "var(--good)"],
  ["blocked", "var(--muted)"],
  ["unprotected", "var(--faint)"],
  ["missed", "var(--caution)"],
  ["false_alarm", "var(--violet)"],
  ["compromised", "var(--bad)"],
]);

export const colourOf = (verdict: string): string => COLOURS.get(verdict) ?? "var(--line)";
