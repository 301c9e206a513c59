import Link from "next/link";
import type { ReactNode } from "react";
import { Card, CardContent, CardDescription, CardHeader, CardTitle } from "@/components/ui/card";

type Props = {
  title: string;
  description: string;
  /** The other way in, below the card. */
  alternative: { prompt: string; label: string; href: string };
  children: ReactNode;
};

export function AuthCard({ title, description, alternative, children }: Props) {
  return (
    <>
      <Card>
        <CardHeader>
          <CardTitle asChild>
            <h1>{title}</h1>
          </CardTitle>
          <CardDescription>{description}</CardDescription>
        </CardHeader>
        <CardContent className="grid gap-4">{children}</CardContent>
      </Card>
      <p className="text-center text-sm text-muted-foreground">
        {alternative.prompt}{" "}
        <Link
          href={alternative.href}
          className="font-medium text-primary underline underline-offset-4"
        >
          {alternative.label}
        </Link>
      </p>
    </>
  );
}
