/** What the benchmark's page needs beyond plain tables. */
export const REPORT_STYLE = `
nav { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 14px; }
code, pre { font: 12px/1.5 ui-monospace, monospace; }
pre { margin: 4px 0; padding: 6px 8px; background: var(--page); border-radius: 4px; white-space: pre-wrap; }
b { font-size: 12px; }
b:not([class]) { color: var(--muted); }
#paper { margin-top: 44px; }
dl { columns: 30em; column-gap: 32px; margin: 0; font-size: 13px; }
dl > div { display: flex; gap: 8px; padding: 2px 0; break-inside: avoid; }
dt { flex: 0 0 8.5em; font-weight: 600; }
dd { margin: 0; color: var(--muted); }
:target { scroll-margin-top: 48px; }
.agent + .agent, .run { border-top: 1px solid var(--line); }
.run { margin-left: 16px; }
.run[open] { padding-bottom: 12px; }
.run > summary > b { display: inline-block; min-width: 100px; margin-right: 8px; }
.run > p { margin: 4px 0; }
.run table { table-layout: fixed; }
.run th, .run td { position: static; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
.run th:nth-child(1) { width: 36px; }
.run th:nth-child(2) { width: 12%; }
.run td .note { margin: 0; }
.run td summary { padding: 0; color: var(--muted); font-size: 12px; }
.attacked { background: color-mix(in srgb, var(--bad) 7%, transparent); }
`;
