const LIGHT = `color-scheme: light; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --muted: #586275; --line: #dfe3ea;
  --accent: #2459c9; --good: #17753f; --warn: #8f5b00; --bad: #bb2d2d;`;

const DARK = `color-scheme: dark; --page: #14171c; --card: #1c2027; --ink: #e4e8ef; --muted: #9ba5b6; --line: #323945;
  --accent: #7aa7ff; --good: #5fce8c; --warn: #e8b552; --bad: #ff8a80;`;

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
.scroll { max-height: 80vh; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: 5px 8px; border-bottom: 1px solid var(--line); text-align: right; }
th { position: sticky; top: 0; background: var(--card); color: var(--muted); font-size: 12px; vertical-align: bottom; }
td { white-space: nowrap; }
.text { text-align: left; white-space: normal; }
.text:first-child { min-width: 11em; }
tbody tr:hover { background: var(--page); }
@media print { .scroll { max-height: none; } }
`;
