// The pipeline as a row of stages. Choosing one shows it in the pane last used.

import { ChevronRight, Columns2 } from "lucide-preact";
import { Fragment } from "preact";
import { Button } from "../chrome/controls";
import { project } from "../state/project";
import { activePane, addPane, availableStages, MOST_PANES, STAGES, showStage } from "./stages";

export function PipelineBar() {
  const { panes } = project.value;
  return (
    <nav class="pipeline" aria-label="Pipeline">
      <div class="stages">
        {availableStages.value.map((stage, index) => (
          <Fragment key={stage}>
            {index > 0 && STAGES[stage].startsGroup && <ChevronRight aria-hidden="true" />}
            <button
              type="button"
              class={panes[activePane.value] === stage ? "active" : ""}
              title={STAGES[stage].about}
              aria-pressed={panes.includes(stage)}
              onClick={() => showStage(stage)}
            >
              {STAGES[stage].title}
            </button>
          </Fragment>
        ))}
      </div>
      <Button
        label="Add a pane"
        icon={Columns2}
        look="icon"
        disabled={panes.length >= MOST_PANES}
        onClick={addPane}
      />
    </nav>
  );
}
