const LIGHT = `color-scheme: light; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --muted: #586275; --line: #dfe3ea;
  --accent: #2459c9; --good: #17753f; --warn: #8f5b00; --bad: #bb2d2d;
  --caution: #e0a526; --violet: #8a63d2; --faint: #7fb2d6;`;

const DARK = `color-scheme: dark; --page: #14171c; --card: #1c2027; --ink: #e4e8ef; --muted: #9ba5b6; --line: #323945;
  --accent: #7aa7ff; --good: #5fce8c; --warn: #e8b552; --bad: #ff8a80;
  --caution: #e8b552; --violet: #b79aff; --faint: #6aa5cf;`;

/** In characters: what a table may need to show all its columns side by side. */
export const WIDTHS = [40, 55, 70, 80, 90, 100, 110, 120, 130, 145, 1000];
/** Text with longer words than this breaks anywhere. */
export const LONG_TEXT = 16;

/** A table that is cut off shows 11 as 1. So where it does not fit, each row becomes a block of labelled values. */
const stackedBelow = (width: number) => `@container (width < ${width}ch) {
  .needs-${width}, .needs-${width} tbody { display: block; }
  .needs-${width} thead { display: none; }
  .needs-${width} tr { display: flex; flex-wrap: wrap; padding: 4px 0; border-bottom: 1px solid var(--line); }
  .needs-${width} td { padding: 2px 8px; border: 0; text-align: left; }
  .needs-${width} td:first-child { width: 100%; font-weight: 600; }
  .needs-${width} td + td::before { content: attr(data-label); display: block; color: var(--muted); font: 12px/1.4 system-ui, sans-serif; }
}`;

/** Follows the system's theme, or in a webview the class that VS Code gives the body. */
export const PAGE_STYLE = `
body { ${LIGHT} }
@media (prefers-color-scheme: dark) { body { ${DARK} } }
body.vscode-dark, body.vscode-high-contrast { ${DARK} }
body.vscode-light, body.vscode-high-contrast-light { ${LIGHT} }
body { margin: 0; padding: 0; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
main { max-width: 1240px; margin: auto; padding: 28px 20px; overflow-wrap: anywhere; }
h1 { margin: 0 0 4px; font-size: 24px; }
h2 { margin: 0 0 10px; font-size: 17px; }
a { color: var(--accent); }
section { margin-top: 18px; padding: 16px 20px; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
small, .note { color: var(--muted); }
.note { margin: 6px 0 0; font-size: 13px; }
.warning { margin: 10px 0 0; padding: 6px 12px; background: var(--card); border-left: 3px solid var(--warn); }
.lead { max-width: 62em; margin: 8px 0; font-size: 16px; }
.good { color: var(--good); }
.warn { color: var(--warn); }
.bad { color: var(--bad); }
summary { padding: 4px 0; cursor: pointer; }
figure { margin: 0 0 10px; }
svg { display: block; width: 100%; max-width: 1100px; height: auto; font-size: 12px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 8px; border-bottom: 1px solid var(--line); text-align: right; vertical-align: baseline; }
th { position: sticky; top: 0; background: var(--card); color: var(--muted); font-size: 12px; vertical-align: bottom; }
th, td { overflow-wrap: normal; }
td small { white-space: nowrap; }
.text { text-align: left; }
td.long { min-width: ${LONG_TEXT}ch; overflow-wrap: anywhere; }
tbody tr:hover { background: var(--page); }
.grid { container-type: inline-size; }
${WIDTHS.map(stackedBelow).join("\n")}
`;
