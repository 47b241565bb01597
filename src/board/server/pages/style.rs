//! How the pages look, in light and dark, from a phone's width up.

pub const SHEET: &str = "
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --line: #dde1e7; --text: #1a2029; --quiet: #5d6877;
    --accent: #066d84; --gold: #8a5d00; }
@media (prefers-color-scheme: dark) {
    :root { --page: #10141b; --card: #191f29; --line: #2b3442; --text: #e8ecf2; --quiet: #98a4b5;
        --accent: #54cfe6; --gold: #ffd166; }
}
* { box-sizing: border-box; }
body { max-width: 56rem; margin: 0 auto; padding: 0 1rem; background: var(--page); color: var(--text);
    font: 1rem/1.45 system-ui, sans-serif; }
header { display: flex; flex-wrap: wrap; align-items: center; gap: 0 1.25rem; padding: .5rem 0; border-bottom: 1px solid var(--line); }
.brand { font-weight: 700; font-size: 1.15rem; }
form { display: flex; gap: .4rem; margin-left: auto; }
input, button { min-height: 2.75rem; padding: 0 .8rem; border: 1px solid var(--line); border-radius: .4rem;
    background: var(--card); color: inherit; font: inherit; }
input { min-width: 0; flex: 1; }
code { padding: .1rem .35rem; border-radius: .25rem; background: var(--line); overflow-wrap: anywhere; }
footer { margin: 2.5rem 0 1.5rem; color: var(--quiet); font-size: .85rem; }
h1 { margin: 1.5rem 0 .75rem; font-size: 1.75rem; }
h2 { margin: 2rem 0 .75rem; font-size: 1.15rem; }
h1, p, .name, .maps a, nav a { overflow-wrap: anywhere; }
a { color: var(--accent); text-decoration: none; }
/* A finger needs 44 pixels. In a sentence, the padding gives them without moving the words. */
header a, td a, nav a, .more a { display: inline-flex; align-items: center; min-height: 2.75rem; }
p:not(.more) a { padding: .8rem 0; }
td a + small { margin: -.7rem 0 .4rem; }
#place { outline: 2px solid var(--accent); outline-offset: -2px; scroll-margin-top: 40vh; }
.chart { display: grid; grid-template-columns: auto 1fr; gap: .25rem .5rem; margin: 0; color: var(--quiet); font-size: .8rem; }
.scale, figcaption { display: flex; justify-content: space-between; }
.scale { flex-direction: column; text-align: right; }
figcaption { grid-column: 2; }
figcaption b { margin: 0 .4rem; }
svg { width: 100%; height: 15rem; border: 1px solid var(--line); background: var(--card); }
svg * { fill: none; stroke: currentColor; stroke-width: 2; vector-effect: non-scaling-stroke; }
.grid { color: var(--line); }
.own { color: var(--accent); }
.record { color: var(--gold); stroke-dasharray: 6 4; }
a:hover { text-decoration: underline; }
small { display: block; color: var(--quiet); font-size: .8rem; font-weight: 400; }
.quiet, th { color: var(--quiet); font-weight: 400; }
.key { font-size: .8rem; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; background: var(--card); }
th { font-size: .8rem; text-align: left; }
th, td { height: 2.75rem; padding: 0 .75rem; border-bottom: 1px solid var(--line); }
.number, .end { width: 1%; text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.wide { width: 1%; white-space: nowrap; }
.name { overflow: hidden; }
.time { font-weight: 600; }
.first .rank, .first .time, .first .time a { color: var(--gold); font-weight: 700; }
nav { display: flex; flex-wrap: wrap; gap: .4rem; margin: .5rem 0; }
nav a { padding: 0 1rem; border: 1px solid var(--line); border-radius: 1.4rem; background: var(--card); font-size: .9rem; }
nav a[aria-current] { background: var(--accent); border-color: var(--accent); color: var(--page); }
.maps { display: grid; grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr)); gap: .5rem;
    margin: 0; padding: 0; list-style: none; }
.maps a { display: block; height: 100%; padding: .6rem .75rem; border: 1px solid var(--line); border-radius: .4rem;
    background: var(--card); font-weight: 600; }
@media (max-width: 36rem) { .wide { display: none; } form { width: 100%; } th, td { padding: 0 .4rem; font-size: .92rem; } }
";
