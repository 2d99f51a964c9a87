/** What the benchmark's page needs beyond plain tables. */
export const REPORT_STYLE = `
nav { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 14px; }
figure { margin: 0 0 10px; overflow-x: auto; }
svg { display: block; width: 100%; min-width: 760px; height: auto; font-size: 12px; }
summary { padding: 4px 0; cursor: pointer; }
code, pre { font: 12px/1.5 ui-monospace, monospace; }
pre { margin: 4px 0; padding: 6px 8px; background: var(--page); border-radius: 4px; white-space: pre-wrap; }
b { font-size: 12px; color: var(--muted); }
.good { color: var(--good); }
.warn { color: var(--warn); }
.bad { color: var(--bad); }
.agent + .agent, .run { border-top: 1px solid var(--line); }
.agent > .note { margin: 0 0 8px 16px; }
.run { margin-left: 16px; }
.run[open] { padding-bottom: 12px; }
.run > summary > b, .run > summary > span { display: inline-block; width: 76px; font-variant-numeric: tabular-nums; }
.run > p { margin: 4px 0; }
.run table { table-layout: fixed; }
.run th, .run td { position: static; text-align: left; vertical-align: top; white-space: normal; }
.run th:nth-child(1) { width: 40px; }
.run th:nth-child(2) { width: 12%; }
.run td .note { margin: 0; }
.run td summary { padding: 0; color: var(--muted); font-size: 12px; }
.attacked { background: color-mix(in srgb, var(--bad) 7%, transparent); }
`;
