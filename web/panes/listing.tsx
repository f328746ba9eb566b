// The listing, and under it everything about the chosen line: its bits, its rule and its expressions.

import { useSignal } from "@preact/signals";
import type { ExpressionView, RuleView, Stage, TextView } from "#wasm";
import { Scroller, Table, useAnswer } from "../chrome/controls";
import { call } from "../engine/client";
import { project } from "../state/project";
import { TextPane } from "./text-pane";

const RESOLVED: Record<Stage, string> = {
  push: "at the push",
  operator: "by the operator",
  endOfLine: "at the end of the line",
  endOfFile: "at the end of the file",
  link: "by the linker",
};

export default function Listing({ view }: { view: TextView }) {
  const chosen = useSignal<number>();
  const line = chosen.value;
  const detail = useAnswer(
    () => (line === undefined ? undefined : call("explainLine", project.value, line + 1)),
    [view, line],
  );
  const choose = (next: number) => {
    chosen.value = next;
  };
  return (
    <>
      <TextPane stage="listing" view={view} onChoose={choose} />
      {detail?.rule || detail?.expressions.length ? (
        <div class="drawer">
          <Scroller label="The chosen line">
            <h3>
              <code>{detail.text.trim()}</code>
            </h3>
            {detail.rule && <Encoding rule={detail.rule} />}
            {detail.expressions.map((expression, index) => (
              <Evaluation key={index} expression={expression} />
            ))}
          </Scroller>
        </div>
      ) : (
        <p class="footnote">
          Click an instruction to see its bits. A * marks a word that the linker will change.
        </p>
      )}
    </>
  );
}

function Encoding({ rule }: { rule: RuleView }) {
  const packed = rule.fields.filter(({ depth }) => depth > 0);
  return (
    <>
      <ol class="fields" aria-label={`Fields of the word ${rule.word}`}>
        {rule.fields
          .filter(({ depth }) => depth === 0)
          .map(({ name, bits, value, operand }) => (
            <li key={name} style={{ flexGrow: bits.length }}>
              <small>{name}</small>
              <code>{bits}</code>
              <small>{operand ?? value}</small>
            </li>
          ))}
      </ol>
      <dl class="facts">
        <dt>Word</dt>
        <dd>
          {[rule.word, ...rule.constants.map(({ name, word }) => `${name} = ${word}`)].join(
            ", then ",
          )}
        </dd>
        {packed.length > 0 && <dt>Packed</dt>}
        {packed.length > 0 && (
          <dd>{packed.map(({ name, bits }) => `${name} = ${bits}`).join(", ")}</dd>
        )}
        <dt>Rule</dt>
        <dd>{rule.text}</dd>
        <dt>Meaning</dt>
        <dd>{rule.meaning.join("; ") || "none: it has no S line"}</dd>
      </dl>
    </>
  );
}

function Evaluation({ expression: { text, steps } }: { expression: ExpressionView }) {
  return (
    <Table
      label={`Evaluation of ${text}`}
      columns={[`Evaluating ${text}`, "Stack", "Top is known"]}
    >
      {steps.map(({ action, token, stack, stage }, index) => (
        <tr key={index}>
          <td>
            {action} {token}
          </td>
          <td>{stack.join(", ")}</td>
          <td class="prose">{RESOLVED[stage]}</td>
        </tr>
      ))}
    </Table>
  );
}
