// What the linker and the loader did: segments, symbols, and each relocated word at three stages.

import { Scroller, Table } from "../chrome/controls";
import { call } from "../engine/client";
import { count, hex } from "../format";
import { project } from "../state/project";
import { NotBuilt, useWholeProgram } from "./whole-program";

const MOST_ROWS = 500;

function Heading({ title, rows }: { title: string; rows: unknown[] }) {
  return (
    <h3>
      {title}{" "}
      <small>
        {rows.length > MOST_ROWS ? `the first ${MOST_ROWS} of ${count(rows.length)}` : rows.length}
      </small>
    </h3>
  );
}

export default function Linking() {
  const built = useWholeProgram(() => call("explainLink", project.value));
  if (!built) return <p class="empty">Linking…</p>;
  if ("problems" in built) return <NotBuilt problems={built.problems} />;
  const { loadAddress, entry, segments, symbols, relocations } = built.value;
  const sections = segments.flatMap(({ segment, sections }) =>
    sections.map((each) => ({ ...each, segment })),
  );
  return (
    <Scroller label="Tables of the linker">
      <div class="report">
        <p>
          Loaded at <code>{hex(loadAddress)}</code>, and entered at <code>{hex(entry)}</code>.
        </p>
        <Heading title="Relocations" rows={relocations} />
        <Table
          label="Relocations"
          columns={["Refers to", "Assembled", "Linked", "Loaded", "Word at"]}
        >
          {relocations.slice(0, MOST_ROWS).map(({ address, target, assembled, linked, loaded }) => (
            <tr key={address}>
              <td class="code-label">{target}</td>
              <td>{assembled}</td>
              <td>{linked}</td>
              <td>{loaded}</td>
              <td class="code-meta">{hex(address)}</td>
            </tr>
          ))}
        </Table>
        <Heading title="Segments" rows={sections} />
        <Table label="Segments" columns={["Segment", "Address", "Bytes", "From"]}>
          {sections.slice(0, MOST_ROWS).map(({ segment, address, size, object, name }) => (
            <tr key={address}>
              <td>.{segment}</td>
              <td>{hex(address)}</td>
              <td>{count(size)}</td>
              <td>
                {object} <span class="code-label">{name}</span>
              </td>
            </tr>
          ))}
        </Table>
        <Heading title="Symbols" rows={symbols} />
        <Table label="Linked symbols" columns={["Name", "Address", "Segment", "From"]}>
          {symbols
            .slice(0, MOST_ROWS)
            .map(({ name, address, segment, visibility, object }, index) => (
              <tr key={index}>
                <td class="code-label">{name}</td>
                <td>{hex(address)}</td>
                <td>.{segment}</td>
                <td>
                  {object} <small class="prose">{visibility}</small>
                </td>
              </tr>
            ))}
        </Table>
      </div>
    </Scroller>
  );
}
