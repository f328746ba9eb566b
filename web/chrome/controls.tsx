// The small controls that the rest of the page is built from.

import { useSignal } from "@preact/signals";
import { type LucideIcon, X } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren, ComponentType } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { reportFailure } from "../state/notice";

interface ButtonProps extends Omit<ButtonHTMLAttributes, "icon"> {
  label: string;
  icon?: LucideIcon;
  /** "icon" hides the label from sight, and "compact" does so on narrow screens. */
  look?: "primary" | "quiet" | "icon" | "compact";
}

export function Button({ label, icon: Icon, look, ...rest }: ButtonProps) {
  return (
    <button type="button" class={`button ${look ?? ""}`} title={Icon && label} {...rest}>
      {Icon && <Icon aria-hidden="true" />}
      <span>{label}</span>
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [value: NoInfer<T>, label: string, title?: string][];
  onChange(value: NoInfer<T>): void;
}

/** A few alternatives, all in sight. */
export function Choice<T extends string | boolean>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>) {
  const group = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text, title]) => (
        <label key={text} title={title}>
          <input
            type="radio"
            name={group}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button label="Close" icon={X} look="icon" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

export function Table({
  label,
  columns,
  children,
}: {
  label: string;
  columns: string[];
  children: ComponentChildren;
}) {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** A sentence in which backquotes mark code. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>
  );
}

/** An area that scrolls, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll what has the focus
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

/** The result of a request, which is made again whenever `inputs` change. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): T | undefined {
  const answer = useSignal<{ value: T }>();
  useEffect(() => {
    let isWanted = true;
    const asked = ask();
    if (!asked) answer.value = undefined;
    asked?.then((value) => {
      if (isWanted) answer.value = { value };
    }, reportFailure);
    return () => {
      isWanted = false;
    };
  }, inputs);
  return answer.value?.value;
}

/** A component whose code is fetched when it is first shown. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
) {
  return (props: Props) => {
    const Loaded = useAnswer(load, [])?.default;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
