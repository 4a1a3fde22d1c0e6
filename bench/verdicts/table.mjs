export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Prints a Markdown row for each [name, world], as soon as `measure(world, seed)` gives its cells. */
export function printTable(rows, measure) {
  for (const [index, [name, world]] of rows.entries()) {
    const cells = measure(world, index + 1);
    const columns = Object.keys(cells);
    if (index === 0) console.log(`\n| Study | ${columns.join(' | ')} |\n${'|---'.repeat(columns.length + 1)}|`);
    console.log(`| ${name} | ${Object.values(cells).join(' | ')} |`);
  }
}
