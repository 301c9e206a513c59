import type { ReactNode } from "react";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";

/** One topic of a settings page: what it is on the left, its controls on the right. */
export function Section(props: { title: string; description: ReactNode; children: ReactNode }) {
  return (
    <Card className="md:grid md:grid-cols-[2fr_3fr]">
      <CardHeader>
        <CardTitle asChild>
          <h2>{props.title}</h2>
        </CardTitle>
        <CardDescription>{props.description}</CardDescription>
      </CardHeader>
      <CardContent className="min-w-0 max-w-reading">{props.children}</CardContent>
    </Card>
  );
}
