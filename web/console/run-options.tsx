// What a run starts with: arguments, prepared input, and the machine's settings.

import { Choice, Dialog } from "../chrome/controls";
import { configure, edit, project } from "../state/project";

function setLoadAddress(field: HTMLInputElement): void {
  if (field.reportValidity())
    configure({ loadAddress: field.value ? Number(field.value) : undefined });
}

export function RunOptions({ onClose }: { onClose(): void }) {
  const { args, input, inputEnds, serialAlu, loadAddress } = project.value;
  return (
    <Dialog title="Arguments and input" onClose={onClose}>
      <div class="form">
        <label>
          Arguments
          <input
            value={args}
            placeholder='one "two words" three'
            spellcheck={false}
            onInput={(event) => edit({ args: event.currentTarget.value })}
          />
        </label>
        <label>
          Prepared input, which is read before anything typed in the console
          <textarea
            rows={5}
            value={input}
            spellcheck={false}
            onInput={(event) => edit({ input: event.currentTarget.value })}
          />
        </label>
        <label class="check">
          <input
            type="checkbox"
            checked={inputEnds}
            onChange={(event) => configure({ inputEnds: event.currentTarget.checked })}
          />
          The input ends after it
        </label>
        <p>For a data file, use the + beside the file tabs. The program opens it by name.</p>
        <hr />
        <label>
          Load address
          <input
            defaultValue={loadAddress === undefined ? "" : `0x${loadAddress.toString(16)}`}
            placeholder="MiniOS chooses"
            pattern="0x[0-9A-Fa-f]{1,8}|[0-9]{1,9}"
            title="A number, such as 0x40000"
            onChange={(event) => setLoadAddress(event.currentTarget)}
          />
        </label>
        <Choice
          label="ALU"
          value={serialAlu}
          options={[
            [false, "Fast ALU"],
            [true, "Bit-serial ALU"],
          ]}
          onChange={(serialAlu) => configure({ serialAlu })}
        />
      </div>
    </Dialog>
  );
}
