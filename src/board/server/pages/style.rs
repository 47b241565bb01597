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
header { padding: 1rem 0; border-bottom: 1px solid var(--line); font-weight: 700; font-size: 1.15rem; }
footer { margin: 2.5rem 0 1.5rem; color: var(--quiet); font-size: .85rem; }
h1 { margin: 1.5rem 0 .75rem; font-size: 1.75rem; }
h2 { margin: 2rem 0 .75rem; font-size: 1.15rem; }
h1, p, .name, .maps a, nav a { overflow-wrap: anywhere; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
small { display: block; color: var(--quiet); font-size: .8rem; font-weight: 400; }
.quiet, th { color: var(--quiet); font-weight: 400; }
.key { font-size: .8rem; }
table { width: 100%; margin-top: 1rem; border-collapse: collapse; background: var(--card); }
th { font-size: .8rem; text-align: left; }
th, td { padding: .55rem .75rem; border-bottom: 1px solid var(--line); }
.number, .end { width: 1%; text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.wide { width: 1%; white-space: nowrap; }
.name { overflow: hidden; }
.time { font-weight: 600; }
.first .rank, .first .time { color: var(--gold); font-weight: 700; }
nav { display: flex; flex-wrap: wrap; gap: .4rem; margin: .5rem 0; }
nav a { padding: .35rem .8rem; border: 1px solid var(--line); border-radius: 1rem; background: var(--card); font-size: .9rem; }
nav a[aria-current] { background: var(--accent); border-color: var(--accent); color: var(--page); }
.maps { display: grid; grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr)); gap: .5rem;
    max-height: 24rem; overflow-y: auto; margin: 0; padding: 0; list-style: none; }
.maps a { display: block; height: 100%; padding: .6rem .75rem; border: 1px solid var(--line); border-radius: .4rem;
    background: var(--card); font-weight: 600; }
@media (max-width: 36rem) { .wide { display: none; } th, td { padding: .55rem .4rem; font-size: .92rem; } }
";
