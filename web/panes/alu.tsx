// The serial ALU at work on one operation: the user's, or the one that the debugger is about to run.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { AluOperation, AluStep } from "#wasm";
import { Scroller, useAnswer } from "../chrome/controls";
import { call } from "../engine/client";
import { stopped } from "../state/execution";

const OFFERED = ["add32", "sub32", "mul32", "divu32", "shl32", "shr32", "and32", "or32", "xor32"];

function parse(text: string): bigint | undefined {
  const [, sign, digits] = text.trim().match(/^(-?)(0x[\da-f]+|0b[01]+|\d+)$/i) ?? [];
  return digits ? BigInt.asUintN(64, sign ? -BigInt(digits) : BigInt(digits)) : undefined;
}

export default function Alu() {
  const operation = useSignal<AluOperation>({ name: "add32", left: "183", right: "109" });
  const chosenStep = useSignal(Number.POSITIVE_INFINITY);
  useSignalEffect(() => {
    if (stopped.value?.operation) operation.value = stopped.value.operation;
  });
  const { name } = operation.value;
  const [left, right] = [operation.value.left, operation.value.right].map(parse);
  const isValid = left !== undefined && right !== undefined;
  const trace = useAnswer(
    () => (isValid ? call("traceAlu", name, left, right) : undefined),
    [name, left, right],
  );
  const steps = trace?.steps ?? [];
  const index = Math.min(chosenStep.value, steps.length - 1);
  const field = (key: keyof AluOperation) => ({
    value: operation.value[key],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      operation.value = { ...operation.value, [key]: currentTarget.value };
    },
  });
  return (
    <>
      <div class="tool-row">
        <input aria-label="Left operand" size={11} {...field("left")} />
        <select aria-label="Operation" {...field("name")}>
          {[...new Set([...OFFERED, name])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <input aria-label="Right operand" size={11} {...field("right")} />
        {trace && <output aria-label="Result">= {trace.result ?? "a fault"}</output>}
      </div>
      {isValid && steps[index] ? (
        <Scroller label="Steps of the ALU">
          <div class="report">
            <label class="timeline">
              Step {index + 1} of {steps.length}
              <input
                type="range"
                max={steps.length - 1}
                value={index}
                onInput={(event) => {
                  chosenStep.value = event.currentTarget.valueAsNumber;
                }}
              />
            </label>
            <Working left={left} right={right} steps={steps.slice(0, index + 1)} />
          </div>
        </Scroller>
      ) : (
        <p class="empty">
          {isValid
            ? "This takes the serial ALU no steps."
            : "Give two whole numbers, such as 42 or 0xFF."}
        </p>
      )}
    </>
  );
}

/** The operation as it would stand on paper after the last of `steps`. */
function Working({ left, right, steps }: { left: bigint; right: bigint; steps: AluStep[] }) {
  const { bit, action, result, second } = steps.at(-1) as AluStep;
  const width = result.length;
  const binary = (value: bigint) => BigInt.asUintN(width, value).toString(2).padStart(width, "0");
  const carries = Array<string>(width).fill("·");
  for (const step of steps) carries[width - 1 - step.bit] = step.carry ? "1" : "0";
  const rows = {
    Left: binary(left),
    Right: binary(right),
    Result: result,
    "Carry out": carries.join(""),
    "Second result": second,
  };
  return (
    <>
      <dl class="facts bits">
        {Object.entries(rows).map(
          ([label, digits]) =>
            digits && [
              <dt key={label}>{label}</dt>,
              <dd key={`${label} bits`}>
                {[...digits].map((digit, at) => (
                  <span
                    key={at}
                    class={at === width - 1 - bit ? "pointed" : digit === "1" ? "" : "code-meta"}
                  >
                    {digit}
                  </span>
                ))}
              </dd>,
            ],
        )}
      </dl>
      <p aria-live="polite">
        <strong>Bit {bit}:</strong> {action}
      </p>
    </>
  );
}
