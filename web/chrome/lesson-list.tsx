// The lessons on offer, by subject.

import { SUBJECTS } from "../lessons";
import { openLesson } from "../state/navigation";
import { Dialog } from "./controls";

export default function LessonList({ onClose }: { onClose(): void }) {
  function open(id: string) {
    openLesson(id);
    onClose();
  }
  return (
    <Dialog title="Lessons" onClose={onClose}>
      <p>Each takes a few minutes. Your own work stays in your drafts.</p>
      <div class="subjects">
        {SUBJECTS.map(({ subject, lessons }) => (
          <section key={subject}>
            <h3>{subject}</h3>
            <ul class="cards">
              {lessons.map(({ id, title, summary }) => (
                <li key={id}>
                  <button type="button" class="card" onClick={() => open(id)}>
                    <strong>{title}</strong>
                    <span>{summary}</span>
                  </button>
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
