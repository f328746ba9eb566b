// What exception handling has under way: the exception, the flags or the unwinder, and the
// `finally` blocks still to run.

import type { ExceptionView, UnwinderView } from "#wasm";
import { Scroller, Table } from "../chrome/controls";
import { hex } from "../format";
import { pointing } from "../state/highlight";

export function ExceptionState({ exception }: { exception: ExceptionView }) {
  const { inFlight, flags, unwinder, finallyBlocks } = exception;
  return (
    <Scroller label="Exception state">
      <div class="report exception">
        <h3>
          {inFlight ? (
            <>
              In flight:{" "}
              <code>
                {/* A Python exception's value already names its class. */}
                {inFlight.value.startsWith(inFlight.name) ? "" : `${inFlight.name} `}
                {inFlight.value}
              </code>
            </>
          ) : (
            "No exception is in flight"
          )}
        </h3>
        {unwinder && <Unwinder {...unwinder} />}
        {finallyBlocks.length > 0 && (
          <ol aria-label="Finally blocks">
            {finallyBlocks.map(({ function: name, span, line, running, pending }, index) => (
              <li key={index}>
                <button type="button" class="link" {...pointing(span, "debugger")}>
                  finally, line {line} of {name}
                </button>
                : {running ? "running" : "still to run"}
                {pending && (
                  <>
                    , then <code>{pending}</code>
                  </>
                )}
              </li>
            ))}
          </ol>
        )}
        <dl class="facts">
          {flags.map(({ name, text }) => [
            <dt key={name}>{name}</dt>,
            <dd key={`${name} value`}>{text}</dd>,
          ])}
        </dl>
      </div>
    </Scroller>
  );
}

function Unwinder({ phase, function: name, callSites }: UnwinderView) {
  return (
    <>
      <p>
        Phase {phase}, {phase === 1 ? "searching for a handler" : "running cleanups"}, in the frame
        of <code>{name}</code>
      </p>
      {callSites.length === 0 ? (
        <small>It has no call-site table, so the exception passes through.</small>
      ) : (
        <Table label="Call sites" columns={["Call", "Landing pad", "Actions"]}>
          {callSites.map(({ start, end, line, landingPad, actions, matched }) => (
            <tr key={start} class={matched ? "pointed" : ""} title={`${hex(start)} to ${hex(end)}`}>
              <td>line {line}</td>
              <td>{landingPad === undefined ? "none" : hex(landingPad)}</td>
              <td>
                {actions.join(", ")} {matched && <strong class="prose">← matched</strong>}
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
