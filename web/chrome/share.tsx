// Share copies the link at once, and shows it with the HTML that embeds it in a course page.

import { useSignal } from "@preact/signals";
import { ExternalLink, Link } from "lucide-preact";
import { useRef } from "preact/hooks";
import { shareLink } from "../state/navigation";
import { notice } from "../state/notice";
import { Button } from "./controls";

function explain(error: Error): void {
  notice.value = error.message;
}

/** Returns whether the browser allowed it. */
export async function copy(text: Promise<string>): Promise<boolean> {
  try {
    // Safari allows the write only during the click, so it is handed text that is yet to come.
    const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return false;
  }
}

function embedding(link: URL): string {
  const source = Object.assign(new URL(link), { search: "?embed" });
  return `<iframe src="${source}" title="Landingpad" width="100%" height="560"></iframe>`;
}

export function ShareButton() {
  const popover = useRef<HTMLDivElement>(null);
  const shared = useSignal<{ link: URL; isCopied: boolean }>();

  async function share() {
    const link = shareLink();
    const isCopied = await copy(link.then(String));
    shared.value = { link: await link, isCopied };
    popover.current?.showPopover();
  }

  return (
    <>
      <Button label="Share" icon={Link} look="compact" onClick={() => share().catch(explain)} />
      <div ref={popover} popover="auto" class="form">
        {shared.value && (
          <>
            <strong role="status">
              {shared.value.isCopied ? "Link copied" : "Copy this link"}
            </strong>
            <p>It holds your files, input, options, panes and step. Nothing is uploaded.</p>
            <Copyable label="Link" text={String(shared.value.link)} />
            <Copyable label="Embed in a course page" text={embedding(shared.value.link)} />
          </>
        )}
      </div>
    </>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <label>
      {label}
      <input readOnly value={text} onFocus={(event) => event.currentTarget.select()} />
    </label>
  );
}

export function FullPageButton() {
  const openFullPage = () => shareLink().then((link) => window.open(link), explain);
  return (
    <Button label="Open in a new tab" icon={ExternalLink} look="icon" onClick={openFullPage} />
  );
}
