import { Check } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { cn } from "@/lib/utils";

const tasks = [
  { title: "Get the app running", detail: "You are looking at it", done: true },
  { title: "Choose a design", detail: "DESIGN.md", done: true },
  { title: "Write your own story", detail: "src/app/(site)/page.tsx", done: false },
  { title: "Draw your mark", detail: "src/components/logo.tsx", done: false },
  { title: "Go live", detail: "docs/onboard.md", done: false },
];

/** The picture beside the headline. Swap it for a screenshot once there is a product to show. */
export function ProductPreview() {
  const done = tasks.filter((task) => task.done).length;

  return (
    <Card className="gap-0 py-0 shadow-raised">
      <div className="space-y-4 p-card">
        <div className="flex items-center justify-between gap-4">
          <h2 className="font-heading text-heading">Launch checklist</h2>
          <Badge variant="secondary">
            {done} of {tasks.length} done
          </Badge>
        </div>
        <div aria-hidden="true" className="flex gap-1.5">
          {tasks.map((task) => (
            <span
              key={task.title}
              className={cn(
                "h-1.5 flex-1 rounded-badge",
                task.done ? "bg-primary" : "bg-secondary",
              )}
            />
          ))}
        </div>
      </div>
      <ul>
        {tasks.map((task, index) => (
          <li key={task.title} className="flex items-center gap-3.5 border-t px-card py-3.5">
            <span
              className={cn(
                "grid size-6 shrink-0 place-items-center rounded-badge",
                task.done
                  ? "bg-primary text-primary-foreground"
                  : "border border-dashed border-input",
              )}
            >
              {task.done && <Check role="img" aria-label="Done" className="size-3.5" />}
            </span>
            <div className="min-w-0 flex-1">
              <p className="text-sm font-medium">{task.title}</p>
              <p className="text-xs text-muted-foreground">{task.detail}</p>
            </div>
            {index === done && <Badge variant="outline">Up next</Badge>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
