// Keeps the example from a deployed app's users. Do not copy this file into a feature of your own.
import { notFound } from "next/navigation";
import { connection } from "next/server";
import { showsExample } from "@/lib/example/local-only";

export default async function ExampleLayout({ children }: LayoutProps<"/example">) {
  await connection();
  if (!(await showsExample())) notFound();
  return (
    <>
      {children}
      <p className="text-sm text-muted-foreground">
        This is the example in <code>src/lib/example/</code>, and a deployed app does not show it.
        Make a feature like it with <code>/add-feature</code>, then delete it with{" "}
        <code>loadout remove example</code>.
      </p>
    </>
  );
}
