// The program compiled and run under both exception schemes, with their costs side by side.

import type { Cost as Measured, Scheme, Share, Stats } from "#wasm";
import { Scroller } from "../chrome/controls";
import { call } from "../engine/client";
import { count } from "../format";
import { typed, withTypedInput } from "../state/execution";
import { NotBuilt, useWholeProgram } from "./whole-program";

const MEASURES: [title: string, read: (stats: Stats) => Share][] = [
  ["Instructions executed", (stats) => stats.instructions],
  ["Bytes of the program's code", (stats) => stats.codeBytes],
  ["Bytes of tables", ({ tableBytes }) => ({ total: tableBytes, exceptions: tableBytes })],
  ["Bytes of runtime linked in", (stats) => stats.runtimeBytes],
];

export default function Cost() {
  const measure = (exceptions: Scheme) => call("cost", { ...withTypedInput(), exceptions });
  const both = useWholeProgram(
    () => Promise.all([measure("flags"), measure("tables")]),
    typed.value,
  );
  if (!both) return <p class="empty">Running it both ways…</p>;
  const [flags, tables] = both;
  if ("problems" in flags) return <NotBuilt problems={flags.problems} />;
  if ("problems" in tables) return <NotBuilt problems={tables.problems} />;
  return (
    <Scroller label="Charts">
      <div class="report">
        <p class="legend">
          <i /> the program <i class="exceptions" /> exception handling
        </p>
        {MEASURES.map(([title, read]) => (
          <Chart
            key={title}
            title={title}
            read={read}
            costs={{ Flags: flags.value, Tables: tables.value }}
          />
        ))}
        {!(flags.value.complete && tables.value.complete) && (
          <p>The program runs for long, so only its first instructions are counted.</p>
        )}
      </div>
    </Scroller>
  );
}

interface ChartProps {
  title: string;
  read(stats: Stats): Share;
  costs: Record<string, Measured>;
}

function Chart({ title, read, costs }: ChartProps) {
  const rows = Object.entries(costs).map(([name, { stats }]) => ({ name, ...read(stats) }));
  const longest = Math.max(1, ...rows.map(({ total }) => total));
  const width = (amount: number) => ({ width: `${(100 * amount) / longest}%` });
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>{title}</figcaption>
      {rows.map(({ name, total, exceptions }) => (
        <p key={name}>
          <span>{name}</span>
          <span class="bar">
            <i style={width(total - exceptions)} />
            <i class="exceptions" style={width(exceptions)} />
          </span>
          <span>
            <strong>{count(total)}</strong> <small>{count(exceptions)} for exceptions</small>
          </span>
        </p>
      ))}
    </figure>
  );
}
