// The strip that guides through a lesson, one step at a time.

import { ChevronLeft, X } from "lucide-preact";
import { closeLesson, lesson, lessonStep, showLessonStep } from "../state/lesson";
import { openLesson } from "../state/navigation";
import { Button, Prose } from "./controls";

export function LessonBar() {
  if (!lesson.value) return null;
  const { title, steps, next } = lesson.value;
  const index = lessonStep.value;
  return (
    <section class="lesson" aria-label="Lesson">
      <h2>
        {title}
        <small>
          {index + 1} of {steps.length}
        </small>
      </h2>
      <p aria-live="polite">
        <Prose text={steps[index]?.text ?? ""} />
      </p>
      <div class="actions">
        <Button
          label="Previous"
          icon={ChevronLeft}
          look="icon"
          disabled={index === 0}
          onClick={() => showLessonStep(index - 1)}
        />
        {index + 1 < steps.length ? (
          <Button label="Next" onClick={() => showLessonStep(index + 1)} />
        ) : (
          next && <Button label="Next lesson" onClick={() => openLesson(next)} />
        )}
        <Button label="Close the lesson" icon={X} look="icon" onClick={closeLesson} />
      </div>
    </section>
  );
}
