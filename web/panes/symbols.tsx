// The symbol table as a tree of tables, one for each scope.

import type { SymbolTable } from "#wasm";
import { Scroller, Table } from "../chrome/controls";
import { frameOffset } from "../format";
import { contains, pointer, pointing } from "../state/highlight";

export default function Symbols({ tables }: { tables: SymbolTable[] }) {
  const at = pointer.value?.span;
  return (
    <Scroller label="Scopes">
      {tables.map(({ depth, title, span, symbols }, index) => (
        <div
          key={index}
          class={`scope ${depth > 0 ? "nested" : ""}`}
          style={{ "--depth": Math.min(depth, 12) }}
        >
          <h3>
            <button type="button" {...pointing(span, "symbols")}>
              {title}
            </button>{" "}
            {symbols.length === 0 && <small>declares nothing</small>}
          </h3>
          {symbols.length > 0 && (
            <Table label={title} columns={["Name", "Kind", "Type", "Offset"]}>
              {symbols.map((symbol) => (
                <tr
                  key={`${symbol.name} ${symbol.span.start}`}
                  class={at && contains(at, symbol.span) ? "pointed" : ""}
                  {...pointing(symbol.span, "symbols")}
                >
                  <th scope="row">{symbol.name}</th>
                  <td class="prose">{symbol.kind}</td>
                  <td class="code-type">{symbol.typeName}</td>
                  <td>{frameOffset(symbol.frameOffset)}</td>
                </tr>
              ))}
            </Table>
          )}
        </div>
      ))}
    </Scroller>
  );
}
