// The registers, and a window on memory.

import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp } from "lucide-preact";
import type { DebugState } from "#wasm";
import { Button, Scroller, useAnswer } from "../chrome/controls";
import { call } from "../engine/client";
import { hex } from "../format";

export function Registers({ state }: { state: DebugState }) {
  const showsAll = useSignal(false);
  const shown = state.registers.filter(
    ({ value, changed }) => showsAll.value || changed || value !== "0",
  );
  return (
    <Scroller label="Register values">
      <dl class="registers">
        {shown.map(({ name, value, hexadecimal, changed }) => (
          <div
            key={name}
            class={changed ? "changed" : ""}
            title={changed ? "Changed by the last step" : undefined}
          >
            <dt>{name}</dt>
            <dd>
              {value} <small>{hexadecimal.replace(/^(0x)?0*(?=.)/, "0x")}</small>
            </dd>
          </div>
        ))}
      </dl>
      <label class="check about">
        <input
          type="checkbox"
          onChange={(event) => {
            showsAll.value = event.currentTarget.checked;
          }}
        />
        Show those that hold zero
      </label>
    </Scroller>
  );
}

const ROW_BYTES = 8;
const WINDOW_BYTES = 16 * ROW_BYTES;
const LAST_START = 2 ** 32 - WINDOW_BYTES;

function character(byte?: number): string {
  return byte !== undefined && byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·";
}

export function Memory({ state }: { state: DebugState }) {
  const place = useSignal("SP");
  const named = place.value.trim().toUpperCase();
  const register =
    named === "PC"
      ? state.position.address
      : state.registers.find(({ name }) => name === named)?.value;
  const address =
    register === undefined ? Number(`0x${named.replace("0X", "")}`) : Number(register);
  const isValid = address >= 0 && address <= LAST_START;
  const window = useAnswer(
    () => (isValid ? call("memory", address, WINDOW_BYTES) : undefined),
    [state, address],
  );
  const shift = (by: number) => () => {
    place.value = hex(Math.min(LAST_START, Math.max(0, address + by)));
  };
  const rows = Array.from({ length: WINDOW_BYTES / ROW_BYTES }, (_, row) => row * ROW_BYTES);
  return (
    <div class="memory">
      <div class="tool-row">
        <input
          aria-label="Address in hexadecimal, or a register"
          size={10}
          value={place.value}
          onInput={(event) => {
            place.value = event.currentTarget.value;
          }}
        />
        <Button
          label="Lower addresses"
          icon={ChevronUp}
          look="icon"
          disabled={!isValid}
          onClick={shift(-WINDOW_BYTES / 2)}
        />
        <Button
          label="Higher addresses"
          icon={ChevronDown}
          look="icon"
          disabled={!isValid}
          onClick={shift(WINDOW_BYTES / 2)}
        />
        <span class="about">
          {window?.region ?? "Give an address in hexadecimal, or a register"}
        </span>
      </div>
      <Scroller label="Bytes">
        <pre>
          {window &&
            rows.map((start) => {
              const bytes = window.bytes.slice(start, start + ROW_BYTES);
              return (
                <div key={start}>
                  <span class="code-meta">{hex(window.address + start)} </span>{" "}
                  {bytes.map((byte) => (byte === undefined ? "--" : hex(byte, 2))).join(" ")}{" "}
                  <span class="code-string"> {bytes.map(character).join("")}</span>
                </div>
              );
            })}
        </pre>
      </Scroller>
    </div>
  );
}
